apiVersion: v2
name: postern
description: One Postern gateway and its volume. Install it once for each person or team.
version: 0.1.0
appVersion: 0.1.0

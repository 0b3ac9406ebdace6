name: postern
services:
  postern:
    build: ..
    # Root sets up confinement, and then runs the gateway as another user.
    user: '0'
    restart: unless-stopped
    # Agents are given a few seconds to end in good order.
    stop_grace_period: 20s
    ports:
      - 127.0.0.1:8080:8080
    environment:
      POSTERN_PROJECT: /projects/app
    volumes:
      - state:/var/lib/postern
      - ${PROJECT:?Set PROJECT to the folder to work on}:/projects/app
volumes:
  state:

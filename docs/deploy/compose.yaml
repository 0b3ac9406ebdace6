name: postern
services:
  postern:
    build: ../..
    # Root sets up confinement, and then runs the gateway as another user.
    user: '0'
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETPCAP, SETUID]
    security_opt: ['no-new-privileges:true']
    restart: unless-stopped
    # Postern parks its turns, and ends itself after 25 s at most.
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:8080:8080
    environment:
      POSTERN_PROJECT: /projects/app
    volumes:
      - state:/var/lib/postern
      - ${PROJECT:?Set PROJECT to the folder to work on}:/projects/app
volumes:
  state:

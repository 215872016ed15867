services:
  turnkeeper:
    build: .
    env_file: .env
    environment:
      DATABASE_PATH: /data/turnkeeper.sqlite3 # Whatever .env says, it must be on the volume.
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL

volumes:
  data:

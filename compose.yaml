services:
  minesweeper:
    build: . # The image runs without root, and has a health check.
    restart: unless-stopped
    ports:
      - "127.0.0.1:8000:8000" # To let other machines in without a proxy, write "8000:8000".
    environment:
      MINESWEEPER_PROXY_COUNT: "0" # Set this to 1 behind nginx or Caddy.
      # MINESWEEPER_BACKUP_DIR: /data/backups
      # MINESWEEPER_SITE_NAME: Minesweeper
      # MINESWEEPER_SITE_PASSWORD: ${SITE_PASSWORD:?} # from the environment, or a .env file
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp:size=256m # Uploads wait here, in memory.
    cap_drop:
      - ALL

volumes:
  data:

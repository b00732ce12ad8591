FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/minesweeper \
    && /opt/minesweeper/bin/pip install --no-cache-dir "/source[postgres,redis]"

FROM python:3.13-slim
COPY --from=build /opt/minesweeper /opt/minesweeper
RUN useradd --uid 10001 --no-create-home minesweeper \
    && install --directory --owner minesweeper --mode 700 /data
ENV PATH=/opt/minesweeper/bin:$PATH MINESWEEPER_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["minesweeper", "serve", "--host", "0.0.0.0", "--port", "8000"]

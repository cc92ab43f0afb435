FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE NOTICE ./
COPY src src
RUN python -m venv /opt/earguard && /opt/earguard/bin/pip install --no-cache-dir '.[postgres,tracing]'

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home earguard && install -d -o earguard -m 700 /data
COPY --from=build /opt/earguard /opt/earguard
ENV PATH=/opt/earguard/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8700
HEALTHCHECK --interval=10s --timeout=3s --start-period=20s \
  CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8700/healthz')"]
# No shell in between, so that SIGTERM and SIGHUP reach the gateway.
ENTRYPOINT ["earguard", "serve", "--host", "0.0.0.0", "--data-dir", "/data"]

FROM python:3.15-slim AS build
ARG VENV=/opt/turnkeeper
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE NOTICE ./
COPY bot bot
COPY cogs cogs
COPY data data
# The constraints file pins every version.
# hadolint ignore=DL3013
RUN python -m venv "$VENV" && "$VENV/bin/pip" install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.15-slim
RUN useradd --uid 10001 turnkeeper && install -d -m 700 -o turnkeeper /data
COPY --from=build /opt/turnkeeper /opt/turnkeeper
ENV PATH=/opt/turnkeeper/bin:$PATH DATABASE_PATH=/data/turnkeeper.sqlite3 HEALTH_PORT=8080
USER 10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ['HEALTH_PORT']), timeout=10); c.request('GET', '/'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["turnkeeper"]
CMD ["run"]

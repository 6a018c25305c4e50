FROM python:3.14-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && install --mode 755 /source/deploy/pause-on-failure /usr/local/bin/ \
    && rm -r /source \
    && useradd --create-home --uid 1000 wirtshaus \
    && install --directory --owner wirtshaus --mode 700 /data

USER wirtshaus
WORKDIR /data
ENV WIRTSHAUS_DATA_DIR=/data
VOLUME /data

# A migration, or the integrity check after a crash, delays the connection.
HEALTHCHECK --interval=1m --start-period=5m CMD ["wirtshaus", "status"]

# Docker restarts at once, and Discord resets a token that logs in 1,000 times a day.
CMD ["pause-on-failure", "wirtshaus", "run"]

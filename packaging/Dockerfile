# The image of `lumen serve-http`. In the repository's top folder: docker build -f packaging/Dockerfile -t lumen .
FROM mambaorg/micromamba:2 AS build
USER root
WORKDIR /src
COPY . .
RUN ./dev package --no-test \
    && mkdir -p /image/usr /image/data \
    && tar -xzf build/packages/lumen-*.tar.gz --strip-components=1 -C /image/usr

FROM scratch
COPY --from=build /image/usr /usr
COPY --from=build --chown=65532:65532 /image/data /data
USER 65532:65532
ENV HOME=/data LUMEN_HOME=/data/lumen
VOLUME /data
EXPOSE 4318
ENTRYPOINT ["/usr/bin/lumen"]
CMD ["serve-http", "--host", "0.0.0.0"]

FROM rust:1.95-slim-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    ANNALS_WASM=require cargo build --release --locked --package annals

# All that the image holds: the binary, the C library that it links to, and the root certificates
# for TLS to PostgreSQL and to a collector. The records of those packages are for image scanners.
FROM build AS files
RUN set -eu; image=/image; packages='libc6 libgcc-s1 ca-certificates'; \
    mkdir -p $image/usr/local/bin $image/etc $image/var/lib/dpkg; \
    mkdir -m 1777 $image/tmp; \
    strip -o $image/usr/local/bin/annals target/release/annals; \
    cp --dereference --parents --target-directory $image \
        $(ldd target/release/annals | grep -o '/[^ ]*') \
        $(printf '/usr/share/doc/%s/copyright ' $packages) \
        /etc/ssl/certs/ca-certificates.crt /etc/os-release /etc/debian_version; \
    install -D -m 644 --target-directory $image/usr/share/doc/annals LICENSE-APACHE LICENSE-MIT; \
    dpkg --status $packages >$image/var/lib/dpkg/status; \
    echo 'hosts: files dns' >$image/etc/nsswitch.conf; \
    echo 'annals:x:65532:65532::/nonexistent:/sbin/nologin' >$image/etc/passwd; \
    echo 'annals:x:65532:' >$image/etc/group

FROM scratch
COPY --from=files /image /
USER 65532:65532
# The image has no PostgreSQL to embed.
ENV PATH=/usr/local/bin STORAGE=postgres ANNALS_LISTEN=0.0.0.0:7420
EXPOSE 7420
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["annals", "health"]
ENTRYPOINT ["annals"]
CMD ["serve"]

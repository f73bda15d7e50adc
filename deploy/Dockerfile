# Build from the root of the repository: docker build -f deploy/Dockerfile -t vitals .

FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /vitals ./cmd/vitals

# Alpine has the CA certificates, wget for a health check, and a shell.
FROM alpine:3.22
# A new volume takes its owner and mode from these folders.
RUN adduser -D -H -u 10001 vitals \
    && install -d -o vitals -g vitals -m 0700 /var/lib/vitals \
    && install -d -o vitals -g vitals -m 0755 /var/lib/scrape
COPY --from=build /vitals /usr/local/bin/vitals
ENV VITALS_HOME=/var/lib/vitals VITALS_SERVER_LISTEN=:8484
USER 10001:10001
EXPOSE 8484
ENTRYPOINT ["vitals"]
CMD ["serve"]

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: vitals
    authorization:
      # From "vitals tokens create prometheus --role read".
      credentials_file: secrets/token
    # Workers have no port. The server reports for all of them.
    static_configs:
      - targets: ["server:8484"]

apiVersion: 1
providers:
  - name: vitals
    type: file
    options:
      path: /etc/grafana/dashboards

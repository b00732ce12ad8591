"""Run nginx and Caddy over HTTPS, with the exact configuration shown in docs/hosting.md."""

import http.client
import os
import re
import shutil
import ssl
import subprocess

from tests.servers import ROOT, ServerProcess, find_free_port, require_program

UNVERIFIED_CONTEXT = ssl.create_default_context()
UNVERIFIED_CONTEXT.check_hostname, UNVERIFIED_CONTEXT.verify_mode = False, ssl.CERT_NONE
# /other/ simulates a second application on the same host, and echoes its X-Forwarded-Prefix.
NGINX_TEMPLATE = """
daemon off;
{user}
pid {directory}/pid;
events {{}}
http {{
  access_log {directory}/access.log;
  {temp_paths}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate {directory}/cert;
    ssl_certificate_key {directory}/key;
    {docs_config}
    location /other/ {{ proxy_pass https://127.0.0.1:{port}/echo; }}
    location /echo {{ return 200 "prefix=$http_x_forwarded_prefix"; }}
  }}
}}
"""
CADDY_TEMPLATE = """
{{
  admin off
  auto_https off
}}
https://:{port} {{
  bind 127.0.0.1
  tls {directory}/cert {directory}/key
  {docs_config}
}}
"""


def open_connection(proxy):
    return http.client.HTTPSConnection(
        "127.0.0.1", proxy.port, context=UNVERIFIED_CONTEXT, timeout=30
    )


def start_nginx(directory, upstream_port):
    buffer_names = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temp_paths = " ".join(f"{name}_temp_path {directory}/{name};" for name in buffer_names)
    user = "user root;" if os.geteuid() == 0 else ""  # The workers write to `directory`.
    port = _write_config(
        directory, NGINX_TEMPLATE, "nginx", upstream_port, temp_paths=temp_paths, user=user
    )
    return ServerProcess(
        [_get_program_path("nginx"), "-e", "stderr", "-c", directory / "config"], port
    )


def start_caddy(directory, upstream_port):
    port = _write_config(directory, CADDY_TEMPLATE, "caddyfile", upstream_port)
    variables = [f"XDG_CONFIG_HOME={directory}", f"XDG_DATA_HOME={directory}"]
    command = ["env", *variables, _get_program_path("caddy"), "run", "--adapter=caddyfile"]
    return ServerProcess([*command, "--config", directory / "config"], port)


def _get_program_path(program):
    search_path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    return require_program(shutil.which(program, path=search_path), program)


def _write_config(directory, template, language, upstream_port, **template_values):
    """Write a certificate, its key and a config file to `directory`, and return the proxy port."""
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
    manual = (ROOT / "docs/hosting.md").read_text("utf-8")
    docs_config = re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]
    docs_config, port = docs_config.replace(":8000", f":{upstream_port}"), find_free_port()
    config = template.format(
        directory=directory, port=port, docs_config=docs_config, **template_values
    )
    (directory / "config").write_text(config)
    return port

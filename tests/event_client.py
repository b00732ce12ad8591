"""A client of server-sent events."""

import http.client
import json


class EventClient:
    def __init__(self, port, path, connection=None, **headers):
        self.connection = connection or http.client.HTTPConnection("127.0.0.1", port, timeout=20)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.connection.request("GET", path, headers={"Accept": "text/event-stream", **headers})
        self.response = self.connection.getresponse()
        assert self.response.status == 200, self.response.read()
        self.last_id = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()
        self.connection.close()

    def read_event(self):
        """Return the name and data of the next event but a heartbeat, or None at the end."""
        fields = {}
        for line in self.response:
            if line.strip():
                name, _, value = line.decode().partition(":")
                fields[name] = value.strip()
            elif "data" in fields and fields.get("event") != "heartbeat":
                self.last_id = fields.get("id", self.last_id)
                return fields.get("event", "message"), fields["data"]
            else:
                fields = {}
        return None

    def wait_for_state(self, predicate=lambda _state: True):
        while event := self.read_event():
            if event[0] == "message" and predicate(state := json.loads(event[1])):
                return state
        raise AssertionError("the stream ended before the expected state")

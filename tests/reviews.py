"""What the tests of `review` and of the report's page share."""
import contextlib
import http.client
import json
import re
import shlex
import signal
import subprocess

from harness import TOOL, VALGRIND, need


class Review:
    def __init__(self, process):
        self.process = process
        process.stderr.readline()
        line = process.stderr.readline()
        address = re.fullmatch(r"http://127.0.0.1:(\d+)(/[0-9a-f]{32}/)\n", line)
        self.port, self.base = int(address[1]), address[2]

    def ask(self, path, body=None, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST" if body else "GET", path, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def run_name(self):
        return re.search(r'"stamp":"(.*?)"', self.ask(self.base)[1].decode())[1]

    def approval(self, *names, **flags):
        return json.dumps({"run": self.run_name(), "names": names, **flags})

    def decisions(self):
        """What has been done to the goldens, by the names of their results."""
        page = self.ask(self.base)[1].decode()
        results = json.loads(re.search(r'id="index">(.*?)</script>', page, re.S)[1])["results"]
        pairs = json.loads(self.ask(f"{self.base}decisions?run={self.run_name()}")[1])
        return {results[index]["name"]: decision for index, decision in pairs}


@contextlib.contextmanager
def serving(*words):
    need("REVIEW")
    command = [*VALGRIND, TOOL, "review", "--json", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            review = Review(process)
            yield review
        finally:
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=300)
        assert process.returncode == 0, errors
        review.document = json.loads(output)


def offered_command(page):
    return shlex.split(json.loads(re.search(r'"approve_prefix":(".*?")', page)[1]))[1:]

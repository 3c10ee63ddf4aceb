"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class PostgresServer:
    @staticmethod
    def installed():
        """The folder of its programs. Debian keeps them off the path."""
        found = [*filter(None, [shutil.which("initdb")]), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
        return Path(found[0]).parent if found else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="regrade-postgres-"))
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port, self._numbers = free_port(), count()
        self._run("initdb", "--auth=trust", "--username=regrade", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self.installed() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = (
            f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off -c max_connections=300 -c "
            "idle_session_timeout=20s"
        )
        self._run("pg_ctl", "start", "--wait", "-l", self._folder / "log", "-o", options)

    def stop(self):
        """As a crash does, with no checkpoint."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        import psycopg

        address, name = f"postgresql://regrade@127.0.0.1:{self._port}", f"test_{next(self._numbers)}"
        with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{address}/{name}"

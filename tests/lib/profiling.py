"""A test case that profiles a PyOpenCL script, on whatever OpenCL is installed."""
import json
import os
import subprocess
import sys
import textwrap
from typing import Any

from workspace import Workspace

PRELUDE = """
import atexit, numpy as np, pyopencl as cl
context = cl.Context(dev_type=cl.device_type.GPU)
device = context.devices[0]
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
atexit.register(queue.finish)  # PoCL may crash if a program ends while it compiles
def build(source, options=""): return cl.Program(context, source).build(options)
def put(array): return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)
def get(buffer, dtype):
    array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, buffer)
    return array
def refusal(action):
    try: action()
    except cl.Error as error: return cl.status_code.to_string(error.code)
"""


class ProfileCase(Workspace):
    def command(self, script: str, *options: object) -> list[object]:
        self.write("host.py", PRELUDE + textwrap.dedent(script))
        return ["profile", *options, "--", sys.executable, "host.py"]

    def profile(self, script: str, *options: object, status: int = 0,
                **variables: str) -> "subprocess.CompletedProcess[str]":
        environment = {**os.environ, "PYOPENCL_NO_CACHE": "1", "PYTHONWARNINGS": "ignore",
                       **variables}
        return self.expect(status, *self.command(script, *options), env=environment, timeout=300)

    def profiled(self, script: str, *options: object, status: int = 0) -> Any:
        """The JSON report, with what the program and kanalyze printed."""
        process = self.profile(script, *options, "-o", "profile.json", status=status)
        return {**json.loads((self.folder / "profile.json").read_text()),
                "stdout": process.stdout, "stderr": process.stderr}

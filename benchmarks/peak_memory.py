"""Usage: peak_memory.py FILE COMMAND...

Runs the command, and writes to the file the peak resident bytes of its largest process. Linux
starts a process's peak from the memory of its parent, so this is a small process of its own.
"""

import os
import signal
import sys

if __name__ == "__main__":
    # A time limit signals the whole process group. This waits until the command has ended.
    signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
    except OSError as error:
        sys.exit(f"{sys.argv[2]}: {error.strerror}")
    _, status, usage = os.wait4(child, 0)
    with open(sys.argv[1], "w") as file:
        file.write(str(1024 * usage.ru_maxrss))
    code = os.waitstatus_to_exitcode(status)
    sys.exit(code if code >= 0 else 128 - code)  # as a shell reports a signal

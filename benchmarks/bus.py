"""The speed of plain copies between pinned memory and an NVIDIA GPU, in both directions at once."""

import ctypes
import time

BYTES = 1 << 28
COPIES = 8


def bytes_per_second() -> float:
    """Each way. Raises OSError if there is no such GPU."""
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name: str, *arguments: object) -> None:
        if status := getattr(driver, name)(*arguments):
            raise OSError(f"{name} gave {status}")

    def create(name: str, argument: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        call(name, ctypes.byref(handle), argument)
        return handle

    size = ctypes.c_size_t(BYTES)
    call("cuInit", 0)
    call("cuCtxSetCurrent", create("cuDevicePrimaryCtxRetain", 0))
    try:
        hosts = [create("cuMemAllocHost_v2", size) for _ in range(2)]
        devices = [create("cuMemAlloc_v2", size) for _ in range(2)]
        up, down = (create("cuStreamCreate", 1) for _ in range(2))

        def seconds() -> float:
            start = time.perf_counter()
            for _ in range(COPIES):
                call("cuMemcpyHtoDAsync_v2", devices[0], hosts[0], size, up)
                call("cuMemcpyDtoHAsync_v2", hosts[1], devices[1], size, down)
            call("cuCtxSynchronize")
            return time.perf_counter() - start

        return COPIES * BYTES / min(seconds() for _ in range(3))
    finally:
        call("cuDevicePrimaryCtxRelease_v2", 0)  # which frees it all

"""Run a program under limits on Windows.

The program starts suspended and joins a Job Object before its first instruction, so all that
it starts is in the job too. The job is sampled while it runs, and killed as a whole. Windows
does not say how long a process waited for a core, so all wall time counts.
"""

import ctypes
import os
import subprocess
import sys
import threading
import time
from ctypes import byref, c_int64, c_size_t, c_uint32, c_void_p, sizeof
from typing import IO

from localjudge.errors import CannotStart, JudgeError
from localjudge.run.protocol import SAMPLE_SECONDS, Launch, Usage

assert sys.platform == "win32"

TICKS_PER_SECOND = 10_000_000
CREATE_SUSPENDED = 0x4
KILL_ON_CLOSE, DIE_ON_CRASH = 0x2000, 0x400
NO_ERROR_DIALOGS = 0x8003
QUERY_AND_WAIT = 0x1000 | 0x10 | 0x100000
ACCOUNTING, PROCESS_IDS, EXTENDED_LIMITS = 1, 3, 9
CRASHES = {
    0xC0000005: "access violation",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000409: "abort",
}

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateJobObjectW.restype = kernel32.OpenProcess.restype = c_void_p
ntdll = ctypes.WinDLL("ntdll")


class BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_sets", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
    )


class ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", BasicLimits), ("io", c_int64 * 6), ("memory", c_size_t * 4))


class Accounting(ctypes.Structure):
    _fields_ = (("times", c_int64 * 4), ("counts", c_uint32 * 4))


class ProcessIds(ctypes.Structure):
    _fields_ = (("assigned", c_uint32), ("listed", c_uint32), ("ids", c_size_t * 1024))


class MemoryCounters(ctypes.Structure):
    _fields_ = (
        ("header", c_uint32 * 2),
        ("peak_resident", c_size_t),
        ("resident", c_size_t),
        ("others", c_size_t * 6),
    )


def checked(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class JobObject:
    def __init__(self) -> None:
        self.handle = c_void_p(checked(kernel32.CreateJobObjectW(None, None)))
        self.processes: dict[int, c_void_p] = {}  # kept open, so that peaks outlive them
        self.cpu = 0.0
        self.memory = 0
        limits = ExtendedLimits(BasicLimits(flags=KILL_ON_CLOSE | DIE_ON_CRASH))
        arguments = (self.handle, EXTENDED_LIMITS, byref(limits), sizeof(limits))
        checked(kernel32.SetInformationJobObject(*arguments))

    def adopt(self, process: "subprocess.Popen[bytes]") -> None:
        handle = c_void_p(int(process._handle))  # type: ignore[attr-defined]
        checked(kernel32.AssignProcessToJobObject(self.handle, handle))
        self.sample()
        ntdll.NtResumeProcess(handle)

    def query(self, kind: int, answer: ctypes.Structure) -> ctypes.Structure:
        kernel32.QueryInformationJobObject(self.handle, kind, byref(answer), sizeof(answer), None)
        return answer

    def sample(self) -> None:
        listing = self.query(PROCESS_IDS, ProcessIds())
        for pid in set(listing.ids[: listing.listed]) - self.processes.keys():
            if opened := kernel32.OpenProcess(QUERY_AND_WAIT, False, pid):
                self.processes[pid] = c_void_p(opened)
        resident = 0
        for handle in self.processes.values():
            counters = MemoryCounters()
            kernel32.K32GetProcessMemoryInfo(handle, byref(counters), sizeof(counters))
            resident += counters.resident
            self.memory = max(self.memory, resident, counters.peak_resident)
        self.cpu = sum(self.query(ACCOUNTING, Accounting()).times[:2]) / TICKS_PER_SECOND

    def close(self) -> None:
        """Kill all that is left, and wait for it to let go of its files."""
        self.sample()
        kernel32.TerminateJobObject(self.handle, 1)
        for handle in self.processes.values():
            kernel32.WaitForSingleObject(handle, 5000)
            kernel32.CloseHandle(handle)
        kernel32.CloseHandle(self.handle)


def listen(pipe: IO[bytes], used: Usage, launch: Launch) -> None:
    with pipe:
        while text := pipe.read(1 << 16):
            used.add_stderr(text, launch)


class Backend:
    can_fork = False

    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self.aborted = self.stopped = False
        self.cpu = 0.0  # of the current run
        kernel32.SetErrorMode(NO_ERROR_DIALOGS)  # inherited by what we start

    def execute(self, launch: Launch, warm: bool, peer: "tuple[Backend, int, int] | None") -> Usage:
        self.stopped, self.cpu = False, 0.0
        with open(launch.stdin, "rb") as source, open(launch.stdout, "ab") as output:
            process = self.start(launch, *peer[1:] if peer else (source.fileno(), output.fileno()))
        job, used = JobObject(), Usage()
        listener = threading.Thread(target=listen, args=(process.stderr, used, launch), daemon=True)
        listener.start()
        try:
            job.adopt(process)
            started = time.perf_counter()
            while process.poll() is None and not self.stopped:
                if self.aborted:
                    raise JudgeError("the run was stopped")
                seconds = max(job.cpu, used.wall - used.excused)
                if launch.is_over_a_limit(seconds, job.memory):
                    break
                kernel32.WaitForSingleObject(job.processes[process.pid], int(SAMPLE_SECONDS * 1000))
                used.wall = time.perf_counter() - started
                job.sample()
                if peer:  # there is no telling who waits for whom
                    self.cpu, used.excused = job.cpu, max(used.wall / 2, peer[0].cpu)
        finally:
            job.close()
            process.kill()  # in case it never joined the job
            used.status = process.wait()
            listener.join(5)
        used.cpu, used.memory = job.cpu, job.memory
        return used

    def start(self, launch: Launch, source: int, output: int) -> "subprocess.Popen[bytes]":
        command, folder = [*map(os.fsdecode, launch.command)], os.fsdecode(launch.folder)
        try:
            return subprocess.Popen(
                command,
                bufsize=0,
                stdin=source,
                stdout=output,
                stderr=subprocess.PIPE,
                cwd=folder,
                env={**self.environment, **launch.environment, "TEMP": folder, "TMP": folder},
                creationflags=CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
        except OSError as error:
            raise CannotStart(command[0], error.strerror) from None

    def stop(self) -> None:
        self.stopped = True

    def abort(self) -> None:
        self.aborted = True

    close = abort


def describe_status(status: int) -> str:
    if status < 0xC0000000:
        return f"exited with status {status}"
    return f"crashed with status 0x{status:08X} ({CRASHES.get(status, 'an exception')})"

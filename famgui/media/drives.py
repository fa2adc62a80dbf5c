"""What Windows tells of the drive that holds a path."""

import ctypes
import struct
import sys
from pathlib import Path

DRIVE_FIXED = 3
_EJECTABLE_TYPES = (2, 5)  # DRIVE_REMOVABLE and DRIVE_CDROM
_EJECTABLE_BUSES = (4, 7, 12)  # FireWire, USB and SD: Windows calls a hard disk there "fixed"
_IOCTL_STORAGE_QUERY_PROPERTY = 0x2D1400
_DEVICE_DESCRIPTOR = struct.Struct("28xI8x")  # STORAGE_DEVICE_DESCRIPTOR, of which only BusType is read
_SHARE_READ_WRITE, _OPEN_EXISTING = 3, 3


def windows_drive(path: Path) -> str | None:
    """Where the file's volume is mounted, which may be a folder. None on other systems."""
    if sys.platform == "win32":
        root = ctypes.create_unicode_buffer(2**15)
        if not ctypes.windll.kernel32.GetVolumePathNameW(str(path), root, len(root)):
            raise ctypes.WinError()
        return root.value
    return None


def volume_name(drive: str) -> str | None:
    r"""Such as \\?\Volume{…}\. A network drive has none."""
    if sys.platform == "win32":
        name = ctypes.create_unicode_buffer(64)
        if ctypes.windll.kernel32.GetVolumeNameForVolumeMountPointW(drive, name, len(name)):
            return name.value
    return None


def watching_blocks_ejecting(folder: Path) -> bool:
    """Windows watches a folder by holding it open, and will not eject a drive that has anything open."""
    if sys.platform == "win32" and (drive := windows_drive(folder)):
        return (
            ctypes.windll.kernel32.GetDriveTypeW(drive) in _EJECTABLE_TYPES or _bus(drive) in _EJECTABLE_BUSES
        )
    return False


def _bus(drive: str) -> int | None:
    if sys.platform == "win32" and (volume := volume_name(drive)):
        kernel = ctypes.WinDLL("kernel32")  # our own, since the result's type is set on it
        kernel.CreateFileW.restype = ctypes.c_ssize_t
        # Opened with no access at all, which needs no administrator.
        opened = kernel.CreateFileW(volume.rstrip("\\"), 0, _SHARE_READ_WRITE, None, _OPEN_EXISTING, 0, None)
        if opened == -1:
            return None
        device, size = ctypes.c_void_p(opened), ctypes.c_ulong()
        query = ctypes.create_string_buffer(12)  # all zeros ask for the device's descriptor
        answer = ctypes.create_string_buffer(_DEVICE_DESCRIPTOR.size)
        buffers = (query, len(query), answer, len(answer), ctypes.byref(size), None)
        is_answered = kernel.DeviceIoControl(device, _IOCTL_STORAGE_QUERY_PROPERTY, *buffers)
        kernel.CloseHandle(device)
        return _DEVICE_DESCRIPTOR.unpack(answer.raw)[0] if is_answered else None
    return None

"""For the OpenCV that opencv.py builds, in place of PyInstaller's hook for the wheels."""

from PyInstaller.utils.hooks import collect_data_files

hiddenimports = ["numpy"]
datas = collect_data_files("cv2")

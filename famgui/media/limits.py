"""The largest input that is read. Each limit lies well above what cameras and photo tools write."""

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 1000 * MEGABYTE  # a 100 MP scan in 16-bit colour takes 600 MB
MAX_PIXELS = 300_000_000  # the largest phone sensors have 200 MP
MAX_JPEG_SEGMENTS = 20_000  # a depth map of 10 MB takes 160
MAX_SIDECAR_BYTES = 20 * MEGABYTE  # Lightroom's masks reach a few MB
MAX_XML_ELEMENTS = 200_000  # Photoshop's lists of ancestor documents reach tens of thousands
MAX_XMP_PROPERTIES = 5000  # Lightroom writes a few hundred
MAX_TAKEOUT_BYTES = 1 * MEGABYTE  # Google writes about a thousand bytes
MAX_PICASA_LINES = 300_000  # a folder of 10,000 edited photos takes 80,000
MAX_ZIP_RATIO = 100  # by which a large file is packed; a blank scan reaches 50
MAX_NAMES = 1000  # in one photo
MAX_NAME_LENGTH = 200

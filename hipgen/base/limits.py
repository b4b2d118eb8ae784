"""The sizes past which a tree is refused, each far above what real projects have."""

FILE_BYTES = 64 * 1024 * 1024
FILE_COUNT = 1_000_000
FOLDER_DEPTH = 64

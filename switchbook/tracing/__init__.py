"""Steps a kernel under QEMU. Emulation gives counts, never times."""

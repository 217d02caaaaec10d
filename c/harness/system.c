/* What the kernel and the CPU say about the machine. */
#include "internal.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

/* Reads as much of a file as fits, as a string. Containers hide many, which is no error. */
bool read_file(char *buffer, size_t size, const char *path_format, ...)
{
    char path[256];
    va_list arguments;
    va_start(arguments, path_format);
    vsnprintf(path, sizeof path, path_format, arguments);
    va_end(arguments);

    int file = open(path, O_RDONLY);
    if (file < 0)
        return false;
    size_t used = 0;
    for (ssize_t got; used < size - 1 && (got = read(file, buffer + used, size - 1 - used)) > 0;)
        used += (size_t)got;
    buffer[used] = '\0';
    must(close(file), "close a file");
    return used > 0;
}

const char *hypervisor_signature(void)
{
#if defined(__x86_64__)
    static unsigned name[4];
    unsigned eax, ebx, ecx, edx;
    __cpuid(1, eax, ebx, ecx, edx);
    if (ecx >> 31) {
        __cpuid(0x40000000, eax, name[0], name[1], name[2]);
        return (const char *)name;
    }
#endif
    return NULL;
}

/*
 * QEMU's counter runs at 62.5 MHz, or its CPU is part 'Q' of maker 0, or the host's x86 shows
 * through. The maker alone proves nothing: VMs on Apple's chips show maker 0 too.
 */
bool is_qemus_arm(const char *cpuinfo, uint64_t counter_hz)
{
    bool part_q = strstr(cpuinfo, "implementer\t: 0x00") && strstr(cpuinfo, "part\t: 0x051");
    return counter_hz == 62500000 || part_q || strstr(cpuinfo, "vendor_id");
}

const char *emulator(void)
{
    char cpuinfo[4096] = "";
    read_file(cpuinfo, sizeof cpuinfo, "/proc/cpuinfo");
#if defined(__x86_64__)
    const char *signature = hypervisor_signature();
    if (signature && strncmp(signature, "TCG", 3) == 0)
        return "qemu";
    /* Under a translator, the kernel describes a CPU of the other kind. */
    if (strstr(cpuinfo, "VirtualApple") || strstr(cpuinfo, "CPU implementer"))
        return "translator";
#else
    uint64_t hz;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hz));
    if (is_qemus_arm(cpuinfo, hz))
        return "qemu";
#endif
    return NULL;
}

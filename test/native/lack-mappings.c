// Preloaded, this fails one request for executable memory, as at vm.max_map_count: the second, since lanewise
// starts with a trial. Node's own compiler asks for other permissions.

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int mprotect(void* start, size_t bytes, int permissions) {
  static int requests = 0;
  if (permissions != (PROT_READ | PROT_EXEC) || ++requests != 2)
    return (int)syscall(SYS_mprotect, start, bytes, permissions);
  errno = ENOMEM;
  return -1;
}

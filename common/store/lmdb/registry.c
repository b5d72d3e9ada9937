#include "store/lmdb/registry.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

/* Global, as the locks that it guards are. */
static struct {
    pthread_mutex_t lock;
    Registered *first;
} registry = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

bool registry_run(Guarded *work, void *context, Error *error) {
    (void)pthread_mutex_lock(&registry.lock);
    bool done = alloc_guard(work, context, error);
    (void)pthread_mutex_unlock(&registry.lock);
    return done;
}

void *registry_join(const char *path, size_t size) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    Registered *object = registry.first;
    while (object && (object->device != status.st_dev || object->inode != status.st_ino ||
                      object->process != getpid()))
        object = object->next;
    if (!object) {
        object = alloc_zeroed(1, size);
        *object = (Registered){registry.first, status.st_dev, status.st_ino, getpid(), 0};
        registry.first = object;
    }
    object->users++;
    return object;
}

bool registry_leave(Registered *object) {
    if (--object->users)
        return false;
    Registered **link = &registry.first;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    return true;
}

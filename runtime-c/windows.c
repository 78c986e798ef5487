// What system_threads.h, files.h and the clock come to on Windows.
#include "mlirc_runtime.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

#include "files.h"
#include "system_threads.h"

void pthread_mutex_lock(pthread_mutex_t *lock) { AcquireSRWLockExclusive((SRWLOCK *)lock); }
void pthread_mutex_unlock(pthread_mutex_t *lock) { ReleaseSRWLockExclusive((SRWLOCK *)lock); }
void pthread_cond_broadcast(pthread_cond_t *condition) { WakeAllConditionVariable((CONDITION_VARIABLE *)condition); }
void pthread_detach(pthread_t thread) { CloseHandle(thread); }
void sched_yield(void) { SwitchToThread(); }

void pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void pthread_once(pthread_once_t *once, void (*body)(void)) {
  BOOL is_first;
  if (!InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) || !is_first) return;
  body();
  InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

void pthread_join(pthread_t thread, void **unused) {
  (void)unused;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

static void (*key_destructor)(void *);

static void WINAPI destroy_value(void *value) { key_destructor(value); }

int pthread_key_create(pthread_key_t *key, void (*at_end)(void *)) {
  key_destructor = at_end;
  return (*key = FlsAlloc(destroy_value)) == FLS_OUT_OF_INDEXES;
}

void pthread_key_delete(pthread_key_t key) { FlsFree(key); }
int pthread_setspecific(pthread_key_t key, void *value) { return !FlsSetValue(key, value); }

struct start {
  void *(*body)(void *);
  void *argument;
};

static unsigned WINAPI begin(void *block) {
  struct start start = *(struct start *)block;
  free(block);
  start.body(start.argument);
  return 0;
}

int __mlirc_start_thread(pthread_t *thread, void *(*body)(void *), void *argument) {
  // The thread would outlive the unloading of a DLL.
  HMODULE own;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void *)&key_destructor, &own);
  struct start *start = __mlirc_alloc(sizeof *start, 0);
  *start = (struct start){body, argument};
  *thread = (pthread_t)_beginthreadex(NULL, (unsigned)__mlirc_stack_bytes(), begin, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  if (!*thread) free(start);
  return !*thread;
}

long __mlirc_usable_cpus(void) {
  DWORD_PTR allowed, present;
  return GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) ? __builtin_popcountll(allowed) : 1;
}

int64_t __mlirc_nanoseconds(void) {
  LARGE_INTEGER now, rate;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&rate);
  return now.QuadPart / rate.QuadPart * 1000000000 + now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart;
}

static struct file_identity identify(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts;
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts)) return (struct file_identity){0};
  return (struct file_identity){true, facts.dwVolumeSerialNumber, (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
}

struct file_identity __mlirc_identify_stream(FILE *stream) { return identify((HANDLE)_get_osfhandle(_fileno(stream))); }

static HANDLE open_to_inspect(const char *path) {
  return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
}

struct file_identity __mlirc_identify_path(const char *path) {
  HANDLE file = open_to_inspect(path);
  if (file == INVALID_HANDLE_VALUE) return (struct file_identity){0};
  struct file_identity identity = identify(file);
  CloseHandle(file);
  return identity;
}

struct file_identity __mlirc_identify_program(const char *name) {
  char path[MAX_PATH + 1] = "";
  return __mlirc_identify_path(GetModuleFileNameA(NULL, path, MAX_PATH) ? path : name);
}

bool __mlirc_is_special_file(const char *path) {
  HANDLE file = open_to_inspect(path);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool is_special = GetFileType(file) != FILE_TYPE_DISK || GetFileAttributesA(path) & FILE_ATTRIBUTE_REPARSE_POINT;
  CloseHandle(file);
  return is_special;
}

bool __mlirc_replace_file(const char *from, const char *to) {
  errno = EACCES;
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

FILE *__mlirc_as_binary(FILE *stream) {
  fflush(stream == stdin ? stdout : stream);
  _setmode(_fileno(stream), _O_BINARY);
  return stream;
}

#endif

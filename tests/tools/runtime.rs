//! The runtime inside a host that has threads, forks, and sets its own modes and limits.

use crate::{Folder, assert_mentions};

fn with_jobs(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("mlirc jobs.mlir jobs.c {flags}"));
    folder
}

#[test]
fn workers_take_their_callers_float_mode_and_their_own_faults() {
    with_jobs("").run("MLIRC_THREADS=2 ./jobs modes");
    for architecture in ["aarch64", "riscv64"] {
        with_jobs(&format!("--target {architecture}-linux-gnu"))
            .run(&format!("MLIRC_THREADS=2 qemu-{architecture} ./jobs modes"));
    }
}

#[test]
fn a_child_of_fork_never_waits_for_its_parents_threads() {
    let folder = with_jobs("");
    folder.run("MLIRC_THREADS=2 ./jobs forks");
    assert_mentions(&folder.ends_with(0, "MLIRC_THREADS=2 ./jobs lost-task")[1], &["when the process forked"]);
}

#[test]
fn a_thread_keeps_its_workspace_until_it_ends() {
    let folder = Folder::new();
    folder.write(
        "threads.c",
        r#"#include <assert.h>
        #include <malloc.h>
        #include <pthread.h>
        #include "runtime/workspace.c"
        static size_t in_use(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
        static void *serve(void *unused) {
          __mlirc_workspace_release(__mlirc_workspace_acquire(1 << 22));
          assert(in_use() > 1 << 22);
          return unused;
        }
        int main(void) {
          pthread_t thread;
          for (int round = 0; round < 3; round++) {
            pthread_create(&thread, NULL, serve, NULL);
            pthread_join(thread, NULL);
            assert(in_use() < 1 << 20);
          }
        }"#,
    );
    folder.run("mlirc runtime --out runtime && cc threads.c runtime/alloc.c -pthread && ./a.out");
}

#[test]
fn the_cpu_quota_is_the_least_of_the_groups_above_the_process() {
    let folder = Folder::new();
    folder.write(
        "quota.c",
        r#"#include "runtime/cpu_quota.h"
        int main(void) { long cpus = cpu_quota(".", "groups"); printf("%ld", cpus == LONG_MAX ? 0 : cpus); }"#,
    );
    folder.run("mlirc runtime --out runtime && cc -Wall -Wextra -Werror quota.c && mkdir -p groups/pod/app groups/cpu");
    let quota = |groups: &str| {
        folder.write("cgroup", groups);
        folder.run("./a.out")
    };
    folder.write("groups/pod/app/cpu.max", "max 100000\n");
    assert_eq!(quota("0::/pod/app\n"), "0");
    folder.write("groups/pod/cpu.max", "250000 100000\n");
    assert_eq!(quota("0::/pod/app\n"), "3");
    folder.write("groups/cpu.max", "50000 100000\n");
    assert_eq!(quota("0::/\n"), "1");

    let version_1 = "5:cpuset:/\n4:cpu,cpuacct:/docker/unseen\n";
    folder.write("groups/cpu/cpu.cfs_period_us", "50000\n");
    folder.write("groups/cpu/cpu.cfs_quota_us", "-1\n");
    assert_eq!(quota(version_1), "0");
    folder.write("groups/cpu/cpu.cfs_quota_us", "100000\n");
    assert_eq!(quota(version_1), "2");
    assert_eq!(quota("5:cpuset:/\n"), "0");
}

#[test]
fn output_that_is_lost_is_an_error() {
    let folder = Folder::new();
    folder.write("hello.mlir", r#"func.func @main() { vector.print str "hello" return }"#);
    folder.refuses("mlirc run hello.mlir > /dev/full", &["cannot write to standard output: No space"]);
    for command in ["run hello.mlir --interpret", "run lookup.mlir -O0 --input 1 --output - --output -", "targets"] {
        folder.refuses(&format!("mlirc {command} > /dev/full"), &["cannot write"]);
    }
}

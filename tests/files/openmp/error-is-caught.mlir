// An error leaves a region as it leaves a call, wherever the other threads wait, and later regions work.
// test: OMP_NUM_THREADS=3 run
// output: thread 0 gives up
// output: thread 1 gives up
// output: iteration 5 gives up
// output: iteration 5 gives up
// output: task 9 gives up
// output: task 9 gives up
func.func private @omp_get_thread_num() -> i32

func.func private @meet() {
  omp.barrier
  return
}

func.func private @in_critical(%failing: i32) {
  omp.parallel {
    %own = func.call @omp_get_thread_num() : () -> i32
    %fails = arith.cmpi eq, %own, %failing : i32
    omp.critical {
      scf.if %fails {
        eh.raise %own, "thread {} gives up"(%own : i32)
      }
      omp.terminator
    }
    func.call @meet() : () -> ()
    vector.print str "nobody passes the barrier\n"
    omp.terminator
  }
  return
}

func.func private @in_ordered_loop(%unused: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c5 = arith.constant 5 : i32
  %c99 = arith.constant 99 : i32
  omp.parallel {
    omp.wsloop ordered(0) schedule(dynamic) {
      omp.loop_nest (%i) : i32 = (%c0) to (%c99) step (%c1) {
        omp.ordered.region {
          %fails = arith.cmpi sge, %i, %c5 : i32
          scf.if %fails {
            eh.raise %c1, "iteration {} gives up"(%i : i32)
          }
          omp.terminator
        }
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func private @in_task(%unused: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c9 = arith.constant 9 : i32
  %c99 = arith.constant 99 : i32
  omp.parallel {
    omp.single {
      omp.taskgroup {
        scf.for %i = %c0 to %c99 step %c1 : i32 {
          omp.task {
            %fails = arith.cmpi eq, %i, %c9 : i32
            scf.if %fails {
              eh.raise %c1, "task {} gives up"(%i : i32)
            }
            omp.terminator
          }
        }
        omp.terminator
      }
      vector.print str "the group does not end well\n"
      omp.terminator
    }
    omp.terminator
  }
  return
}

func.func private @report(%region: (i32) -> (), %argument: i32) {
  eh.invoke %region(%argument) label ^fine ^failed : (i32) -> ()
^fine:
  return
^failed(%error: !eh.error):
  eh.print %error
  return
}

func.func private @twice(%region: (i32) -> ()) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  call @report(%region, %c0) : ((i32) -> (), i32) -> ()
  call @report(%region, %c1) : ((i32) -> (), i32) -> ()
  return
}

func.func @main() {
  %a = func.constant @in_critical : (i32) -> ()
  %b = func.constant @in_ordered_loop : (i32) -> ()
  %c = func.constant @in_task : (i32) -> ()
  call @twice(%a) : ((i32) -> ()) -> ()
  call @twice(%b) : ((i32) -> ()) -> ()
  call @twice(%c) : ((i32) -> ()) -> ()
  return
}

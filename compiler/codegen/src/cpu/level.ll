; The level of this CPU, found once. MLIRC_CPU caps it, if it is one of @names: a string for each level, 16 bytes apart.

@known = internal global i32 -1
@variable = private constant [10 x i8] c"MLIRC_CPU\00"

declare ptr @getenv(ptr) nounwind
declare i32 @strcmp(ptr, ptr) nounwind

define internal i1 @has_all(i32 %bits, i32 %wanted) nounwind {
  %present = and i32 %bits, %wanted
  %all = icmp eq i32 %present, %wanted
  ret i1 %all
}

define internal i32 @choose() cold noinline nounwind {
entry:
  %found = call i32 @detect()
  %cap = call ptr @getenv(ptr @variable)
  %is_capped = icmp ne ptr %cap, null
  br i1 %is_capped, label %compare, label %done

compare:
  %level = phi i32 [ 0, %entry ], [ %next, %compare ]
  %name = getelementptr [16 x i8], ptr @names, i32 %level
  %order = call i32 @strcmp(ptr %cap, ptr %name)
  %is_named = icmp eq i32 %order, 0
  %is_last = icmp eq i32 %level, %found
  %stops = or i1 %is_named, %is_last
  %next = add i32 %level, 1
  br i1 %stops, label %done, label %compare

done:
  %chosen = phi i32 [ %found, %entry ], [ %level, %compare ]
  store atomic i32 %chosen, ptr @known monotonic, align 4
  ret i32 %chosen
}

define i32 @__mlirc_cpu_level() nounwind {
  %level = load atomic i32, ptr @known monotonic, align 4
  %is_known = icmp sge i32 %level, 0
  br i1 %is_known, label %return, label %first_time

return:
  ret i32 %level

first_time:
  %chosen = call i32 @choose()
  ret i32 %chosen
}

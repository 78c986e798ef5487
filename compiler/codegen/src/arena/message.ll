; Writes "file:line:col: message" for an error, as runtime-c/error.c does, into room that the caller gives.

%Error = type { ptr, i32, [2 x i64] }

; What does not fit goes to the last byte, which the zero then overwrites.
define internal void @put(ptr %out, i32 %room, i32 %at, i8 %letter) nounwind {
  %last = sub i32 %room, 1
  %inside = call i32 @llvm.umin.i32(i32 %at, i32 %last)
  %address = getelementptr i8, ptr %out, i32 %inside
  store i8 %letter, ptr %address
  ret void
}

; Returns where the number ends.
define internal i32 @put_number(ptr %out, i32 %room, i32 %at, i64 %number) nounwind {
entry:
  call void @put(ptr %out, i32 %room, i32 %at, i8 45)
  %is_negative = icmp slt i64 %number, 0
  %sign = zext i1 %is_negative to i32
  %start = add i32 %at, %sign
  %magnitude = call i64 @llvm.abs.i64(i64 %number, i1 false)
  br label %measure

measure:
  %rest = phi i64 [ %magnitude, %entry ], [ %shorter, %measure ]
  %so_far = phi i32 [ %start, %entry ], [ %end, %measure ]
  %end = add i32 %so_far, 1
  %shorter = udiv i64 %rest, 10
  %is_measured = icmp eq i64 %shorter, 0
  br i1 %is_measured, label %digits, label %measure

digits:
  %left = phi i64 [ %magnitude, %measure ], [ %higher, %digits ]
  %after = phi i32 [ %end, %measure ], [ %place, %digits ]
  %place = sub i32 %after, 1
  %higher = udiv i64 %left, 10
  %digit = urem i64 %left, 10
  %narrow = trunc i64 %digit to i8
  %letter = add i8 %narrow, 48
  call void @put(ptr %out, i32 %room, i32 %place, i8 %letter)
  %is_written = icmp eq i64 %higher, 0
  br i1 %is_written, label %done, label %digits

done:
  ret i32 %end
}

define ptr @__mlirc_error_message_in(ptr %error, ptr %out, i32 %room) cold noinline nounwind minsize optsize {
entry:
  %site = load ptr, ptr %error
  %count_digit = load i8, ptr %site
  %count = sub i8 %count_digit, 48
  br label %location

  ; Up to the notes, which follow a newline.
location:
  %at = phi i32 [ 0, %entry ], [ %next, %location ]
  %next = add i32 %at, 1
  %from = getelementptr i8, ptr %site, i32 %next
  %letter = load i8, ptr %from
  call void @put(ptr %out, i32 %room, i32 %at, i8 %letter)
  switch i8 %letter, label %location [ i8 0, label %colon  i8 10, label %colon ]

colon:
  call void @put(ptr %out, i32 %room, i32 %at, i8 58)
  call void @put(ptr %out, i32 %room, i32 %next, i8 32)
  %text_start = add i32 %at, 2
  br label %notes

notes:
  %note = phi ptr [ %from, %colon ], [ %message, %notes ]
  %skipped = load i8, ptr %note
  %message = getelementptr i8, ptr %note, i32 1
  %is_over = icmp eq i8 %skipped, 0
  br i1 %is_over, label %text, label %notes

text:
  %source = phi ptr [ %message, %notes ], [ %second, %plain ], [ %third, %hole ]
  %used = phi i32 [ %text_start, %notes ], [ %one_more, %plain ], [ %after_number, %hole ]
  %filled = phi i8 [ 0, %notes ], [ %filled, %plain ], [ %more_filled, %hole ]
  %first = load i8, ptr %source
  call void @put(ptr %out, i32 %room, i32 %used, i8 %first)
  %is_end = icmp eq i8 %first, 0
  br i1 %is_end, label %done, label %inside

inside:
  %second = getelementptr i8, ptr %source, i32 1
  %following = load i8, ptr %second
  %opens = icmp eq i8 %first, 123
  %closes = icmp eq i8 %following, 125
  %has_detail = icmp ult i8 %filled, %count
  %is_pair = and i1 %opens, %closes
  %is_hole = and i1 %is_pair, %has_detail
  br i1 %is_hole, label %hole, label %plain

plain:
  %one_more = add i32 %used, 1
  br label %text

hole:
  %address = getelementptr %Error, ptr %error, i32 0, i32 2, i8 %filled
  %detail = load i64, ptr %address
  %after_number = call i32 @put_number(ptr %out, i32 %room, i32 %used, i64 %detail)
  %third = getelementptr i8, ptr %source, i32 2
  %more_filled = add i8 %filled, 1
  br label %text

done:
  ret ptr %out
}

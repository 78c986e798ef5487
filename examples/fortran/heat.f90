! Heat spreading over a plate, a Mandelbrot count and a merge sort: OpenMP's loops, schedules, reductions and tasks.
! An argument scales the work.
module work
  implicit none
contains
  ! Gives the heat on the plate after some steps of Jacobi's method.
  real(8) function heat(n, steps) result(total)
    integer, intent(in) :: n, steps
    real(8), allocatable :: old(:, :), new(:, :)
    integer :: i, j, step
    allocate(old(0:n + 1, 0:n + 1), source=0d0)
    old(:, 0) = 100
    new = old
    total = 0
    !$omp parallel private(step)
    do step = 1, steps, 2
      call relax(n, old, new)
      call relax(n, new, old)
    end do
    !$omp do collapse(2) reduction(+:total)
    do j = 1, n
      do i = 1, n
        total = total + old(i, j)
      end do
    end do
    !$omp end parallel
  end function

  subroutine relax(n, from, to)
    integer, intent(in) :: n
    real(8), intent(in) :: from(0:n + 1, 0:n + 1)
    real(8), intent(inout) :: to(0:n + 1, 0:n + 1)
    integer :: i, j
    !$omp do
    do j = 1, n
      do i = 1, n
        to(i, j) = (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1)) / 4
      end do
    end do
  end subroutine

  integer function points_inside(n) result(inside)
    integer, intent(in) :: n
    complex(8) :: c, z
    integer :: i, j, turn
    inside = 0
    !$omp parallel do schedule(dynamic) private(c, z) reduction(+:inside)
    do j = 1, n
      do i = 1, n
        c = cmplx(-2 + 2.5d0 * i / n, 1.25d0 * j / n, 8)
        z = 0
        do turn = 1, 200
          z = z * z + c
          if (z%re**2 + z%im**2 > 4) exit
        end do
        if (turn > 200) inside = inside + 1
      end do
    end do
  end function

  recursive subroutine sort(n, keys, spare)
    integer, intent(in) :: n
    integer, intent(inout) :: keys(n), spare(n)
    integer :: half, left, right, at
    if (n < 2) return
    half = n / 2
    if (n > 1000) then
      !$omp task shared(keys, spare)
      call sort(half, keys, spare)
      !$omp end task
      call sort(n - half, keys(half + 1), spare(half + 1))
      !$omp taskwait
    else
      call sort(half, keys, spare)
      call sort(n - half, keys(half + 1), spare(half + 1))
    end if
    spare(:half) = keys(:half)
    left = 1
    right = half + 1
    do at = 1, n
      if (left > half) exit
      if (right <= n) then
        if (keys(right) < spare(left)) then
          keys(at) = keys(right)
          right = right + 1
          cycle
        end if
      end if
      keys(at) = spare(left)
      left = left + 1
    end do
  end subroutine

  integer function median(n)
    integer, intent(in) :: n
    integer, allocatable :: keys(:), spare(:)
    integer(8) :: state
    integer :: i
    allocate(keys(n), spare(n))
    state = 1
    do i = 1, n
      state = mod(state * 48271, 2147483647_8)
      keys(i) = int(state)
    end do
    !$omp parallel
    !$omp single
    call sort(n, keys, spare)
    !$omp end single
    !$omp end parallel
    if (any(keys(2:) < keys(:n - 1))) error stop 'not sorted'
    median = keys(n / 2)
  end function
end module

program main
  use work
  implicit none
  character(16) :: word
  integer :: scale
  scale = 1
  if (command_argument_count() > 0) then
    call get_command_argument(1, word)
    read (word, *) scale
  end if
  print '(a, f0.1)', 'heat ', heat(200, 100 * scale)
  print '(a, i0)', 'inside ', points_inside(int(100 * sqrt(real(scale))))
  print '(a, i0)', 'median ', median(20000 * scale)
end program

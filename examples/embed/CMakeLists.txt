cmake_minimum_required(VERSION 3.16)
project(embedding C)

find_program(MLIRC mlirc REQUIRED)
find_package(Threads REQUIRED)

set(model ${CMAKE_CURRENT_SOURCE_DIR}/embedding.mlir)
add_custom_command(
  OUTPUT embedding.h libembedding.a
  COMMAND ${MLIRC} ${model} --emit header -o embedding.h
  COMMAND ${MLIRC} ${model} --emit static -o libembedding.a
  DEPENDS ${model}
  VERBATIM)

add_executable(main main.c ${CMAKE_CURRENT_BINARY_DIR}/embedding.h)
target_compile_options(main PRIVATE -Wall -Wextra -Werror)
target_include_directories(main PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(main PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/libembedding.a m Threads::Threads)

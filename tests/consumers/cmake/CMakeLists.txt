cmake_minimum_required(VERSION 3.14)
project(consumer C)

find_package(quantkern 0.1 REQUIRED)

add_executable(with_shared quantize.c)
target_link_libraries(with_shared quantkern::quantkern)
add_executable(with_static quantize.c)
target_link_libraries(with_static quantkern::static)

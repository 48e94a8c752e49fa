# An ordinary HIP project. To compile it with gcn:
#
#     cmake -B build -DCMAKE_HIP_COMPILER_LAUNCHER="gcn;cc" && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(histogram LANGUAGES CXX HIP)

add_executable(histogram main.hip)

# Builds smooth.cc against the unpacked archive: cmake -S . -B build -DCMAKE_PREFIX_PATH=ARCHIVE
cmake_minimum_required(VERSION 3.16)
project(smooth CXX)

find_package(Runnel REQUIRED)
add_executable(smooth smooth.cc)
target_compile_features(smooth PRIVATE cxx_std_17)
target_link_libraries(smooth PRIVATE Runnel::runnel)

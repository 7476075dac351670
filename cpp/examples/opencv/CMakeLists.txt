cmake_minimum_required(VERSION 3.21)
project(from_lbph LANGUAGES CXX)

find_package(lglg CONFIG REQUIRED)

add_executable(from_lbph main.cpp)
target_link_libraries(from_lbph PRIVATE lglg::lglg)

# find_package(OpenCV) does as well, but on Debian it comes only with all of OpenCV.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
target_include_directories(from_lbph SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
foreach(module core imgcodecs objdetect)
  find_library(OPENCV_${module} opencv_${module} REQUIRED)
  target_link_libraries(from_lbph PRIVATE ${OPENCV_${module}})
endforeach()

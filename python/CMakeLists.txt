find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core MODULE NO_EXTRAS ${sources})
lglg_configure(_core)
target_link_libraries(_core PRIVATE lglg::lglg)
install(TARGETS _core DESTINATION lglg)

spv_add_library(SpvSupport
  InputText.cpp KernelSelection.cpp OutputFiles.cpp Recovery.cpp Version.cpp)
set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS SPV_VERSION="${PROJECT_VERSION}")
set_source_files_properties(Recovery.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)

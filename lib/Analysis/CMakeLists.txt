spv_add_library(SpvAnalysis
  MeetingPoints.cpp
  Uniformity.cpp

  PCH Core
  DEPENDS SpvDialectIncGen

  LINK
  SpvDialect
)

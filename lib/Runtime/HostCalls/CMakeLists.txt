target_sources(SpvRuntime PRIVATE Copy.cpp Host.cpp HostCalls.cpp Launch.cpp)

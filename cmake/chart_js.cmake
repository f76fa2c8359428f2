# STATOR_CHART_JS: the copy of Chart.js that the lab's page carries. Debian has a package of it,
# and elsewhere it comes from npm.

find_file(STATOR_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3")
if(NOT STATOR_CHART_JS)
  set(folder ${PROJECT_BINARY_DIR}/chart.js)
  execute_process(COMMAND npm install --prefix ${folder} --ignore-scripts --silent chart.js@3.9.1)
  find_file(STATOR_CHART_JS chart.min.js PATHS ${folder}/node_modules/chart.js/dist)
endif()
if(NOT STATOR_CHART_JS)
  message(FATAL_ERROR "Chart.js 3 is missing. Install libjs-chart.js, or npm, which can fetch it.")
endif()

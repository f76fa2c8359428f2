# DynamoDB's JSON protocol, which the command and the C library share.

include_guard()

stator_add_layer(wire STATIC engine/wire)
target_link_libraries(stator_wire PUBLIC stator ${STATOR_SIMDJSON})

# Written by tools/generate.py from the grammar in Khronos's SPIRV-Headers (MIT licence). Do not edit.

from collections.abc import Sequence
from typing import Any

from spvmod import enums
from spvmod.ir.instruction import Block, Function, Instruction, Type
from spvmod.ir.values import Variable
from spvmod.module import Module

class Operands:
    @property
    def module(self) -> Module: ...
    a: Instruction
    accel: Instruction
    acceleration_structure: Instruction
    access_qualifier: enums.AccessQualifier | None
    accumulator: Instruction
    accuracy: int
    addressing_model: enums.AddressingModel
    alias_domain: Instruction
    @property
    def alias_scopes(self) -> tuple[Instruction, ...]: ...
    @alias_scopes.setter
    def alias_scopes(self, value: Sequence[Instruction]) -> None: ...
    aligned: int | None
    alignment: int
    architecture: int
    @property
    def argument(self) -> tuple[Instruction, ...]: ...
    @argument.setter
    def argument(self, value: Sequence[Instruction]) -> None: ...
    @property
    def arguments(self) -> tuple[Instruction, ...]: ...
    @arguments.setter
    def arguments(self, value: Sequence[Instruction]) -> None: ...
    array_member: int
    arrayed: int
    asm: Instruction
    asm_instructions: str
    asm_target: str
    asm_type: Instruction
    async_capacity: int
    attachment: Instruction
    b: Instruction
    b_float16_value: Instruction
    backward_reference_field_polarity: Instruction
    barycentric: Instruction
    base: Instruction
    base_type: Type
    @property
    def bias(self) -> Instruction | Any: ...
    @bias.setter
    def bias(self, value: Instruction | None) -> None: ...
    bias_interpretation: Instruction
    bias_offset: Instruction
    bidirectional_weight: Instruction
    bit_width: int
    bits: Any
    block_based_skip_type: Instruction
    block_count: Instruction
    block_height: Instruction
    block_size: Any
    block_width: Instruction
    box_size: Instruction
    @property
    def branch_weights(self) -> tuple[int, ...]: ...
    @branch_weights.setter
    def branch_weights(self, value: Sequence[int]) -> None: ...
    buffer: Instruction
    bwd_ref_image: Instruction
    bwd_ref_offset: Instruction
    byte_offset: Instruction
    byte_stride: Instruction
    c: Instruction
    cache_type: Instruction | None
    callable_data: Instruction
    callable_data_id: Instruction
    callee: Function
    @property
    def capabilities(self) -> tuple[enums.Capability, ...]: ...
    @capabilities.setter
    def capabilities(self, value: Sequence[enums.Capability]) -> None: ...
    capability: enums.Capability
    capacity: int
    category: int
    chroma_mode_base_penalty: Instruction
    clamp_mode: Instruction
    clip_col_offset: Instruction
    clip_col_span: Instruction
    clip_row_offset: Instruction
    clip_row_span: Instruction
    cluster_size: Instruction | None
    coarse: Instruction
    column: int
    column_count: int
    column_major: Instruction
    column_type: Type
    columns: Instruction
    combine_func: Instruction
    comparator: Instruction
    component: Instruction
    component_count: int
    component_type: Type
    @property
    def components(self) -> tuple[int, ...]: ...
    @components.setter
    def components(self, value: Sequence[int]) -> None: ...
    composite: Instruction
    condition: Instruction
    @property
    def conditions(self) -> tuple[Instruction, ...]: ...
    @conditions.setter
    def conditions(self, value: Sequence[Instruction]) -> None: ...
    const_offset: Instruction | None
    const_offsets: Instruction | None
    @property
    def constituents(self) -> tuple[Instruction, ...]: ...
    @constituents.setter
    def constituents(self, value: Sequence[Instruction]) -> None: ...
    constraints: str
    continue_target: Block
    continued_source: str
    cooperative_matrix_operands: enums.CooperativeMatrixOperands | None
    coordinate: Instruction
    coordinates: Instruction
    cost_precision: Instruction
    count: Instruction
    cull_mask: Instruction
    cullmask: Instruction
    current: Instruction
    current_time: Instruction
    d_ref: Instruction
    data: Any
    data_type: Type | None
    @property
    def decoration(self) -> enums.Decoration: ...
    @decoration.setter
    def decoration(self, value: enums.Decoration | tuple[Any, ...]) -> None: ...
    decoration_group: Instruction
    default: Block
    degrees: Instruction
    delta: Instruction
    depth: int
    destination: Instruction
    @property
    def destination_memory_operands(self) -> enums.MemoryAccess | None: ...
    @destination_memory_operands.setter
    def destination_memory_operands(self, value: enums.MemoryAccess | tuple[Any, ...] | None) -> None: ...
    dim: enums.Dim
    dimension: Instruction
    direction: Instruction
    direction_cost: Instruction
    dst_base_pointer: Instruction
    dst_pointer: Instruction
    dual_ref: Instruction
    edge: Instruction
    edge0: Instruction
    edge1: Instruction
    element: Instruction
    element_index: Any
    element_num_bytes: Instruction
    element_size: Instruction
    element_type: Type
    enable_subnormals: int
    entry_point: Function
    equal: Instruction
    eta: Instruction
    event: Instruction
    events_list: Instruction
    execution: Instruction
    execution_model: enums.ExecutionModel
    exp: Instruction
    expected_value: Instruction
    extension: str
    false_label: Block
    family: int
    @property
    def features(self) -> tuple[int, ...]: ...
    @features.setter
    def features(self, value: Sequence[int]) -> None: ...
    @property
    def file(self) -> Instruction | Any: ...
    @file.setter
    def file(self, value: Instruction | None) -> None: ...
    fill_empty: Instruction
    flags: Instruction
    float_value: Instruction
    floating_point_encoding: enums.FPEncoding | None
    forward_reference_field_polarity: Instruction
    fragment_index: Instruction
    from_sign: int
    func: Instruction
    function_control: enums.FunctionControl
    function_type: Type
    fwd_ref_image: Instruction
    fwd_ref_offset: Instruction
    geometry_index: Instruction
    get_capacity: int
    global_work_offset: Instruction
    global_work_size: Instruction
    granularity: Instruction
    graph: Instruction
    graph_constant_id: int
    group_count_x: Instruction
    group_count_y: Instruction
    group_count_z: Instruction
    has_dimensions: Instruction
    height: Instruction
    @property
    def hint(self) -> Instruction | Any: ...
    @hint.setter
    def hint(self, value: Instruction | None) -> None: ...
    hit: Instruction
    hit_kind: Instruction
    hit_object: Instruction
    hit_object_attribute: Instruction
    hit_object_attributes: Instruction
    hit_t: Instruction
    i: Instruction
    image: Instruction
    image_format: enums.ImageFormat
    @property
    def image_operands(self) -> enums.ImageOperands | Any: ...
    @image_operands.setter
    def image_operands(self, value: enums.ImageOperands | tuple[Any, ...] | None) -> None: ...
    image_select: Instruction
    image_size: Instruction
    image_type: Type
    @property
    def in_out_types(self) -> tuple[Instruction, ...]: ...
    @in_out_types.setter
    def in_out_types(self, value: Sequence[Instruction]) -> None: ...
    @property
    def incoming(self) -> tuple[tuple[Instruction, Block], ...]: ...
    @incoming.setter
    def incoming(self, value: Sequence[tuple[Instruction, Block]]) -> None: ...
    index: Instruction
    index_offset: Instruction
    @property
    def indexes(self) -> tuple[Any, ...]: ...
    @indexes.setter
    def indexes(self, value: Sequence[Any]) -> None: ...
    initializer: Instruction | None
    input: Instruction
    input_index: Instruction
    input_interpretation: Instruction
    input_vector: Instruction
    insert: Instruction
    instance_id: Instruction
    instruction: int
    integer_value: Instruction
    @property
    def interface(self) -> tuple[Variable, ...]: ...
    @interface.setter
    def interface(self, value: Sequence[Variable]) -> None: ...
    interpolant: Instruction
    intersection: Instruction
    intra_neighbour_availabilty: Instruction
    invocation_id: Instruction
    invoke: Instruction
    k: Instruction
    k_dim: Instruction
    left_edge_chroma_pixels: Instruction
    left_edge_luma_pixels: Instruction
    left_matrix: Instruction
    length: Instruction
    level_of_detail: Instruction
    line: int
    literal_string: str
    local_id: Instruction
    @property
    def local_size(self) -> tuple[Instruction, ...]: ...
    @local_size.setter
    def local_size(self, value: Sequence[Instruction]) -> None: ...
    local_work_size: Instruction
    locality: Instruction | None
    lod: Instruction | None
    @property
    def loop_control(self) -> enums.LoopControl: ...
    @loop_control.setter
    def loop_control(self, value: enums.LoopControl | tuple[Any, ...]) -> None: ...
    @property
    def loop_control_parameters(self) -> tuple[int, ...]: ...
    @loop_control_parameters.setter
    def loop_control_parameters(self, value: Sequence[int]) -> None: ...
    luma_intra_partition_mask: Instruction
    luma_mode_penalty: Instruction
    luma_packed_neighbor_modes: Instruction
    luma_packed_non_dc_penalty: Instruction
    lut_index: Instruction
    m: Instruction
    m1: int
    m_result: int
    ma: int
    major_shape: Instruction
    major_shapes: Instruction
    make_pointer_available: Instruction | None
    make_pointer_visible: Instruction | None
    make_texel_available: Instruction | None
    make_texel_visible: Instruction | None
    mask: Instruction
    matrix: Instruction
    matrix_a: Instruction
    matrix_b: Instruction
    matrix_c: Instruction
    matrix_interpretation: Instruction
    matrix_multiply_accumulate_operands: enums.MatrixMultiplyAccumulateOperands | None
    matrix_offset: Instruction
    matrix_stride: Instruction | None
    max_motion_vector_count: Instruction
    max_val: Instruction
    mb: int
    member: int
    @property
    def members(self) -> tuple[Type, ...]: ...
    @members.setter
    def members(self, value: Sequence[Type]) -> None: ...
    memory: Instruction
    @property
    def memory_access(self) -> enums.MemoryAccess | None: ...
    @memory_access.setter
    def memory_access(self, value: enums.MemoryAccess | tuple[Any, ...] | None) -> None: ...
    @property
    def memory_access_2(self) -> enums.MemoryAccess | None: ...
    @memory_access_2.setter
    def memory_access_2(self, value: enums.MemoryAccess | tuple[Any, ...] | None) -> None: ...
    memory_height: Instruction
    memory_layout: Instruction
    memory_model: enums.MemoryModel
    @property
    def memory_operand(self) -> enums.MemoryAccess | Any: ...
    @memory_operand.setter
    def memory_operand(self, value: enums.MemoryAccess | tuple[Any, ...] | None) -> None: ...
    memory_pitch: Instruction
    memory_width: Instruction
    merge_block: Block
    message: Instruction
    message_type: Instruction
    min_lod: Instruction | None
    min_val: Instruction
    minor_shapes: Instruction
    miss_index: Instruction
    @property
    def mode(self) -> enums.ExecutionMode: ...
    @mode.setter
    def mode(self, value: enums.ExecutionMode | tuple[Any, ...]) -> None: ...
    motion_vectors: Instruction
    mout: int
    mresult: int
    ms: int
    n: Instruction
    named_barrier: Instruction
    nd_range: Instruction
    next: Instruction
    node_index: Instruction
    nref: Instruction
    num_bytes: Instruction
    num_elements: Instruction
    num_events: Instruction
    num_inputs: int
    num_packets: Instruction
    o: int
    object: Instruction
    object_1: Instruction
    object_2: Instruction
    @property
    def offset(self) -> Instruction | Any: ...
    @offset.setter
    def offset(self, value: Instruction | None) -> None: ...
    offsets: Instruction | None
    operand: Instruction
    operand_1: Instruction
    operand_2: Instruction
    operand_3: Instruction
    operation: Any
    origin: Instruction
    output_index: Instruction
    p: Instruction
    p0: Instruction
    p1: Instruction
    packed_cost_center_delta: Instruction
    packed_cost_table: Instruction
    packed_indices: Instruction
    packed_reference_field_polarities: Instruction
    packed_reference_ids: Instruction
    packed_reference_parameter_field_polarities: Instruction
    packed_sad_coefficients: Instruction
    packed_sad_weights: Instruction
    packed_shape_penalty: Instruction
    packed_vector_format: enums.PackedVectorFormat | None
    packet_alignment: Any
    packet_size: Any
    param: Any
    param_align: Instruction
    param_size: Instruction
    @property
    def parameter_types(self) -> tuple[Type, ...]: ...
    @parameter_types.setter
    def parameter_types(self, value: Sequence[Type]) -> None: ...
    partition_mask: Instruction
    @property
    def payload(self) -> Instruction | Any: ...
    @payload.setter
    def payload(self, value: Instruction | None) -> None: ...
    payload_array: Instruction
    payload_count: Instruction
    payload_id: Instruction
    payload_type: Instruction
    pipe: Instruction
    pipe_storage: Instruction
    pipelined: int
    pixel_resolution: Instruction
    pointee: Type
    pointer: Instruction
    pointer_type: Type
    predicate: Instruction
    previous: Instruction
    primitive_count: Instruction
    primitive_id: Instruction
    primitive_index: Instruction
    process: str
    profiling_info: Instruction
    ptr: Instruction
    ptr_vector: Instruction
    q: int
    qp: Instruction
    qualifier: enums.AccessQualifier
    queue: Instruction
    r_i: int
    radians: Instruction
    rank: Instruction | None
    raw_access_chain_operands: enums.RawAccessChainOperands | None
    ray_direction: Instruction
    ray_flags: Instruction
    ray_origin: Instruction
    ray_query: Instruction
    ray_t_max: Instruction
    ray_t_min: Instruction
    ray_tmax: Instruction
    ray_tmin: Instruction
    reduce: enums.CooperativeMatrixReduce
    ref_image: Instruction
    ref_offset: Instruction
    ref_window_size: Instruction
    reference: Instruction
    reference_base_penalty: Instruction
    reference_coordinates: Instruction
    reference_field_polarity: Instruction
    reference_sampled_image: Instruction
    reserve_id: Instruction
    resident_code: Instruction
    ret_event: Instruction
    return_type: Type
    right_matrix: Instruction
    rounding: int
    rounding_accuracy: int
    rounding_mode: int
    rows: Instruction
    rw: Instruction | None
    s: int
    sad_adjustment: Instruction
    @property
    def sample(self) -> Instruction | Any: ...
    @sample.setter
    def sample(self, value: Instruction | None) -> None: ...
    sampled: int
    sampled_image: Instruction
    sampled_type: Type
    sampler: Instruction
    sampler_addressing_mode: enums.SamplerAddressingMode
    sampler_filter_mode: enums.SamplerFilterMode
    sbt_index: Instruction
    sbt_offset: Instruction
    sbt_record_index: Instruction
    sbt_record_offset: Instruction
    sbt_record_stride: Instruction
    sbt_stride: Instruction
    scalar: Instruction
    scope: Instruction
    search_window_config: Instruction
    selection_control: enums.SelectionControl
    selector: Instruction
    semantics: Instruction
    sequence: Instruction
    set: Instruction
    shape: Instruction | None
    shift: Instruction
    sign_of_b: int
    signed_value: Instruction
    signedness: int
    size: Any
    skip_block_partition_type: Instruction
    skip_motion_vector_mask: Instruction
    slice_type: Instruction
    source: Any
    source_array: Instruction
    source_cooperative_matrix: Instruction
    source_field_polarity: Instruction
    source_language: enums.SourceLanguage
    @property
    def source_memory_operands(self) -> enums.MemoryAccess | None: ...
    @source_memory_operands.setter
    def source_memory_operands(self, value: enums.MemoryAccess | tuple[Any, ...] | None) -> None: ...
    src_base_pointer: Instruction
    src_coord: Instruction
    src_image: Instruction
    src_pointer: Instruction
    status: Instruction
    storage: enums.StorageClass
    storage_class: enums.StorageClass
    stream: Instruction
    streamin_components: Instruction
    stride: Instruction
    string: str
    structure: Instruction
    structure_type: Type
    subgroup_count: Instruction
    subnormal: int
    t_max: Instruction
    t_min: Instruction
    target: Instruction
    target_coordinates: Instruction
    target_label: Block
    target_sampled_image: Instruction
    @property
    def targets(self) -> tuple[Any, ...]: ...
    @targets.setter
    def targets(self, value: Sequence[Any]) -> None: ...
    tensor: Instruction
    @property
    def tensor_addressing_operands(self) -> enums.TensorAddressingOperands: ...
    @tensor_addressing_operands.setter
    def tensor_addressing_operands(self, value: enums.TensorAddressingOperands | tuple[Any, ...]) -> None: ...
    tensor_layout: Instruction
    @property
    def tensor_operands(self) -> enums.TensorOperands | None: ...
    @tensor_operands.setter
    def tensor_operands(self, value: enums.TensorOperands | tuple[Any, ...] | None) -> None: ...
    tensor_view: Instruction
    texel: Instruction
    texture: Instruction
    threshold: Instruction
    time: Instruction
    to_sign: int
    transpose: Instruction
    true_label: Block
    type_operand: Type
    unequal: Instruction
    unsigned_value: Instruction
    upper_edge_chroma_pixels: Instruction
    upper_edge_luma_pixels: Instruction
    upper_left_corner_chroma_pixel: Instruction
    upper_left_corner_luma_pixel: Instruction
    upper_right_edge_luma_pixels: Instruction
    use: Instruction
    use_stall_enable_clusters: int
    v: Instruction
    value: Any
    vector: Instruction
    vector_1: Instruction
    vector_2: Instruction
    version: int
    vertex_count: Instruction
    visibility: Instruction
    wait_events: Instruction
    weights: Instruction
    width: int
    x: Instruction
    y: Instruction
    y_over_x: Instruction
    grad: tuple[Instruction, Instruction] | None
    non_private_texel: bool
    volatile_texel: bool
    sign_extend: bool
    zero_extend: bool
    nontemporal: bool
    volatile: bool
    non_private_pointer: bool
    @property
    def array_stride(self) -> Any: ...
    @property
    def blocks(self) -> Any: ...
    @property
    def builtin(self) -> Any: ...
    @property
    def display_name(self) -> Any: ...
    @property
    def entry_block(self) -> Any: ...
    @property
    def execution_modes(self) -> Any: ...
    @property
    def extended_name(self) -> Any: ...
    @property
    def format(self) -> Any: ...
    @property
    def instructions(self) -> Any: ...
    @property
    def is_array(self) -> Any: ...
    @property
    def is_block(self) -> Any: ...
    @property
    def is_bool(self) -> Any: ...
    @property
    def is_device_pointer(self) -> Any: ...
    @property
    def is_float(self) -> Any: ...
    @property
    def is_int(self) -> Any: ...
    @property
    def is_matrix(self) -> Any: ...
    @property
    def is_non_semantic(self) -> Any: ...
    @property
    def is_pointer(self) -> Any: ...
    @property
    def is_scalar(self) -> Any: ...
    @property
    def is_signed(self) -> Any: ...
    @property
    def is_specialization(self) -> Any: ...
    @property
    def is_struct(self) -> Any: ...
    @property
    def is_vector(self) -> Any: ...
    @property
    def is_vector_of(self) -> Any: ...
    @property
    def is_void(self) -> Any: ...
    @property
    def member_count(self) -> Any: ...
    @property
    def member_index(self) -> Any: ...
    @property
    def member_name(self) -> Any: ...
    @property
    def merge(self) -> Any: ...
    @property
    def parameters(self) -> Any: ...
    @property
    def part(self) -> Any: ...
    @property
    def parts(self) -> Any: ...
    @property
    def phis(self) -> Any: ...
    @property
    def resource_type(self) -> Any: ...
    @property
    def row_count(self) -> Any: ...
    @property
    def scalar_type(self) -> Any: ...
    @property
    def set_family(self) -> Any: ...
    @property
    def set_member_name(self) -> Any: ...
    @property
    def set_name(self) -> Any: ...
    @property
    def slot(self) -> Any: ...
    @property
    def spec_id(self) -> Any: ...
    @property
    def spelling(self) -> Any: ...
    @property
    def stage(self) -> Any: ...
    @property
    def successors(self) -> Any: ...
    @property
    def terminator(self) -> Any: ...

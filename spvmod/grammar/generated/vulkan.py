"""What Vulkan asks for each capability and extension. Written by tools/generate_vulkan.py from vk.xml 341.

Each entry lists the ways in which a device can offer the thing, and any one of them will do. A way is (provider,
struct, members). The provider is a Vulkan version or an extension, and is empty for what Vulkan 1.2 has. The struct is
a feature struct from STRUCTS or a struct of properties, and is empty where the provider alone is enough.
"""

Way = tuple[str, str, tuple[str, ...]]

CAPABILITIES: dict[str, list[Way]] = {
    "Matrix": [("", "", ())],
    "Shader": [("", "", ())],
    "InputAttachment": [("", "", ())],
    "Sampled1D": [("", "", ())],
    "Image1D": [("", "", ())],
    "SampledBuffer": [("", "", ())],
    "ImageBuffer": [("", "", ())],
    "ImageQuery": [("", "", ())],
    "DerivativeControl": [("", "", ())],
    "Geometry": [("", "VkPhysicalDeviceFeatures", ("geometryShader",))],
    "Tessellation": [("", "VkPhysicalDeviceFeatures", ("tessellationShader",))],
    "Float64": [("", "VkPhysicalDeviceFeatures", ("shaderFloat64",))],
    "Int64": [("", "VkPhysicalDeviceFeatures", ("shaderInt64",))],
    "Int64Atomics": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderBufferInt64Atomics", "shaderSharedInt64Atomics"))
    ],
    "AtomicFloat16AddEXT": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat16AtomicAdd", "shaderSharedFloat16AtomicAdd"),
        )
    ],
    "AtomicFloat32AddEXT": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd", "shaderImageFloat32AtomicAdd"),
        )
    ],
    "AtomicFloat64AddEXT": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd"),
        )
    ],
    "AtomicFloat16MinMaxEXT": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat16AtomicMinMax", "shaderSharedFloat16AtomicMinMax"),
        )
    ],
    "AtomicFloat32MinMaxEXT": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat32AtomicMinMax", "shaderSharedFloat32AtomicMinMax", "shaderImageFloat32AtomicMinMax"),
        )
    ],
    "AtomicFloat64MinMaxEXT": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat64AtomicMinMax", "shaderSharedFloat64AtomicMinMax"),
        )
    ],
    "AtomicFloat16VectorNV": [
        (
            "VK_NV_shader_atomic_float16_vector",
            "VkPhysicalDeviceShaderAtomicFloat16VectorFeaturesNV",
            ("shaderFloat16VectorAtomics",),
        )
    ],
    "Int64ImageEXT": [
        (
            "VK_EXT_shader_image_atomic_int64",
            "VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT",
            ("shaderImageInt64Atomics",),
        )
    ],
    "Int16": [("", "VkPhysicalDeviceFeatures", ("shaderInt16",))],
    "TessellationPointSize": [("", "VkPhysicalDeviceFeatures", ("shaderTessellationAndGeometryPointSize",))],
    "GeometryPointSize": [("", "VkPhysicalDeviceFeatures", ("shaderTessellationAndGeometryPointSize",))],
    "ImageGatherExtended": [("", "VkPhysicalDeviceFeatures", ("shaderImageGatherExtended",))],
    "StorageImageMultisample": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageMultisample",))],
    "UniformBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderUniformBufferArrayDynamicIndexing",))
    ],
    "SampledImageArrayDynamicIndexing": [("", "VkPhysicalDeviceFeatures", ("shaderSampledImageArrayDynamicIndexing",))],
    "StorageBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderStorageBufferArrayDynamicIndexing",))
    ],
    "StorageImageArrayDynamicIndexing": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageArrayDynamicIndexing",))],
    "ClipDistance": [("", "VkPhysicalDeviceFeatures", ("shaderClipDistance",))],
    "CullDistance": [("", "VkPhysicalDeviceFeatures", ("shaderCullDistance",))],
    "ImageCubeArray": [("", "VkPhysicalDeviceFeatures", ("imageCubeArray",))],
    "SampleRateShading": [("", "VkPhysicalDeviceFeatures", ("sampleRateShading",))],
    "SparseResidency": [("", "VkPhysicalDeviceFeatures", ("shaderResourceResidency",))],
    "MinLod": [("", "VkPhysicalDeviceFeatures", ("shaderResourceMinLod",))],
    "SampledCubeArray": [("", "VkPhysicalDeviceFeatures", ("imageCubeArray",))],
    "ImageMSArray": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageMultisample",))],
    "StorageImageExtendedFormats": [("", "", ())],
    "InterpolationFunction": [("", "VkPhysicalDeviceFeatures", ("sampleRateShading",))],
    "StorageImageReadWithoutFormat": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageReadWithoutFormat",))],
    "StorageImageWriteWithoutFormat": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageWriteWithoutFormat",))],
    "MultiViewport": [("", "VkPhysicalDeviceFeatures", ("multiViewport",))],
    "DrawParameters": [("", "VkPhysicalDeviceVulkan11Features", ("shaderDrawParameters",))],
    "MultiView": [("", "VkPhysicalDeviceVulkan11Features", ("multiview",))],
    "DeviceGroup": [("", "", ())],
    "VariablePointersStorageBuffer": [("", "VkPhysicalDeviceVulkan11Features", ("variablePointersStorageBuffer",))],
    "VariablePointers": [("", "VkPhysicalDeviceVulkan11Features", ("variablePointers",))],
    "ShaderClockKHR": [("VK_KHR_shader_clock", "", ())],
    "StencilExportEXT": [("VK_EXT_shader_stencil_export", "", ())],
    "SubgroupBallotKHR": [("VK_EXT_shader_subgroup_ballot", "", ())],
    "SubgroupVoteKHR": [("VK_EXT_shader_subgroup_vote", "", ())],
    "ImageReadWriteLodAMD": [("VK_AMD_shader_image_load_store_lod", "", ())],
    "ImageGatherBiasLodAMD": [("VK_AMD_texture_gather_bias_lod", "", ())],
    "FragmentMaskAMD": [("VK_AMD_shader_fragment_mask", "", ())],
    "SampleMaskOverrideCoverageNV": [("VK_NV_sample_mask_override_coverage", "", ())],
    "GeometryShaderPassthroughNV": [("VK_NV_geometry_shader_passthrough", "", ())],
    "ShaderViewportIndex": [("", "VkPhysicalDeviceVulkan12Features", ("shaderOutputViewportIndex",))],
    "ShaderLayer": [("", "VkPhysicalDeviceVulkan12Features", ("shaderOutputLayer",))],
    "ShaderViewportIndexLayerEXT": [("VK_EXT_shader_viewport_index_layer", "", ()), ("VK_NV_viewport_array2", "", ())],
    "ShaderViewportMaskNV": [("VK_NV_viewport_array2", "", ())],
    "PerViewAttributesNV": [("VK_NVX_multiview_per_view_attributes", "", ())],
    "StorageBuffer16BitAccess": [("", "VkPhysicalDeviceVulkan11Features", ("storageBuffer16BitAccess",))],
    "UniformAndStorageBuffer16BitAccess": [
        ("", "VkPhysicalDeviceVulkan11Features", ("uniformAndStorageBuffer16BitAccess",))
    ],
    "StoragePushConstant16": [("", "VkPhysicalDeviceVulkan11Features", ("storagePushConstant16",))],
    "StorageInputOutput16": [("", "VkPhysicalDeviceVulkan11Features", ("storageInputOutput16",))],
    "GroupNonUniform": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_BASIC_BIT",))],
    "GroupNonUniformVote": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_VOTE_BIT",))],
    "GroupNonUniformArithmetic": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",))],
    "GroupNonUniformBallot": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_BALLOT_BIT",))],
    "GroupNonUniformShuffle": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_SHUFFLE_BIT",))],
    "GroupNonUniformShuffleRelative": [
        ("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",))
    ],
    "GroupNonUniformClustered": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_CLUSTERED_BIT",))],
    "GroupNonUniformQuad": [("", "VkPhysicalDeviceVulkan11Properties", ("VK_SUBGROUP_FEATURE_QUAD_BIT",))],
    "GroupNonUniformPartitionedEXT": [
        (
            "VK_EXT_shader_subgroup_partitioned",
            "VkPhysicalDeviceShaderSubgroupPartitionedFeaturesEXT",
            ("shaderSubgroupPartitioned",),
        ),
        (
            "VK_NV_shader_subgroup_partitioned",
            "VkPhysicalDeviceVulkan11Properties",
            ("VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV",),
        ),
    ],
    "SampleMaskPostDepthCoverage": [("VK_EXT_post_depth_coverage", "", ())],
    "ShaderNonUniform": [("", "", ())],
    "RuntimeDescriptorArray": [("", "VkPhysicalDeviceVulkan12Features", ("runtimeDescriptorArray",))],
    "InputAttachmentArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderInputAttachmentArrayDynamicIndexing",))
    ],
    "UniformTexelBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderUniformTexelBufferArrayDynamicIndexing",))
    ],
    "StorageTexelBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderStorageTexelBufferArrayDynamicIndexing",))
    ],
    "UniformBufferArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderUniformBufferArrayNonUniformIndexing",))
    ],
    "SampledImageArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderSampledImageArrayNonUniformIndexing",))
    ],
    "StorageBufferArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderStorageBufferArrayNonUniformIndexing",))
    ],
    "StorageImageArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderStorageImageArrayNonUniformIndexing",))
    ],
    "InputAttachmentArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderInputAttachmentArrayNonUniformIndexing",))
    ],
    "UniformTexelBufferArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderUniformTexelBufferArrayNonUniformIndexing",))
    ],
    "StorageTexelBufferArrayNonUniformIndexing": [
        ("", "VkPhysicalDeviceVulkan12Features", ("shaderStorageTexelBufferArrayNonUniformIndexing",))
    ],
    "FragmentFullyCoveredEXT": [("VK_EXT_conservative_rasterization", "", ())],
    "Float16": [("", "VkPhysicalDeviceVulkan12Features", ("shaderFloat16",))],
    "Int8": [("", "VkPhysicalDeviceVulkan12Features", ("shaderInt8",))],
    "StorageBuffer8BitAccess": [("", "VkPhysicalDeviceVulkan12Features", ("storageBuffer8BitAccess",))],
    "UniformAndStorageBuffer8BitAccess": [
        ("", "VkPhysicalDeviceVulkan12Features", ("uniformAndStorageBuffer8BitAccess",))
    ],
    "StoragePushConstant8": [("", "VkPhysicalDeviceVulkan12Features", ("storagePushConstant8",))],
    "VulkanMemoryModel": [("", "VkPhysicalDeviceVulkan12Features", ("vulkanMemoryModel",))],
    "VulkanMemoryModelDeviceScope": [("", "VkPhysicalDeviceVulkan12Features", ("vulkanMemoryModelDeviceScope",))],
    "DenormPreserve": [
        (
            "",
            "VkPhysicalDeviceVulkan12Properties",
            ("shaderDenormPreserveFloat16", "shaderDenormPreserveFloat32", "shaderDenormPreserveFloat64"),
        )
    ],
    "DenormFlushToZero": [
        (
            "",
            "VkPhysicalDeviceVulkan12Properties",
            ("shaderDenormFlushToZeroFloat16", "shaderDenormFlushToZeroFloat32", "shaderDenormFlushToZeroFloat64"),
        )
    ],
    "SignedZeroInfNanPreserve": [
        (
            "",
            "VkPhysicalDeviceVulkan12Properties",
            (
                "shaderSignedZeroInfNanPreserveFloat16",
                "shaderSignedZeroInfNanPreserveFloat32",
                "shaderSignedZeroInfNanPreserveFloat64",
            ),
        )
    ],
    "RoundingModeRTE": [
        (
            "",
            "VkPhysicalDeviceVulkan12Properties",
            ("shaderRoundingModeRTEFloat16", "shaderRoundingModeRTEFloat32", "shaderRoundingModeRTEFloat64"),
        )
    ],
    "RoundingModeRTZ": [
        (
            "",
            "VkPhysicalDeviceVulkan12Properties",
            ("shaderRoundingModeRTZFloat16", "shaderRoundingModeRTZFloat32", "shaderRoundingModeRTZFloat64"),
        )
    ],
    "ComputeDerivativeGroupQuadsKHR": [
        (
            "VK_KHR_compute_shader_derivatives",
            "VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR",
            ("computeDerivativeGroupQuads",),
        ),
        (
            "VK_NV_compute_shader_derivatives",
            "VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR",
            ("computeDerivativeGroupQuads",),
        ),
    ],
    "ComputeDerivativeGroupLinearKHR": [
        (
            "VK_KHR_compute_shader_derivatives",
            "VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR",
            ("computeDerivativeGroupLinear",),
        ),
        (
            "VK_NV_compute_shader_derivatives",
            "VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR",
            ("computeDerivativeGroupLinear",),
        ),
    ],
    "ImageFootprintNV": [
        ("VK_NV_shader_image_footprint", "VkPhysicalDeviceShaderImageFootprintFeaturesNV", ("imageFootprint",))
    ],
    "MeshShadingNV": [("VK_NV_mesh_shader", "", ())],
    "RayTracingKHR": [
        ("VK_KHR_ray_tracing_pipeline", "VkPhysicalDeviceRayTracingPipelineFeaturesKHR", ("rayTracingPipeline",))
    ],
    "RayQueryKHR": [("VK_KHR_ray_query", "VkPhysicalDeviceRayQueryFeaturesKHR", ("rayQuery",))],
    "RayTraversalPrimitiveCullingKHR": [
        (
            "VK_KHR_ray_tracing_pipeline",
            "VkPhysicalDeviceRayTracingPipelineFeaturesKHR",
            ("rayTraversalPrimitiveCulling",),
        ),
        ("VK_KHR_ray_query", "VkPhysicalDeviceRayQueryFeaturesKHR", ("rayQuery",)),
    ],
    "RayCullMaskKHR": [
        (
            "VK_KHR_ray_tracing_maintenance1",
            "VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR",
            ("rayTracingMaintenance1",),
        )
    ],
    "RayTracingNV": [("VK_NV_ray_tracing", "", ())],
    "RayTracingMotionBlurNV": [
        ("VK_NV_ray_tracing_motion_blur", "VkPhysicalDeviceRayTracingMotionBlurFeaturesNV", ("rayTracingMotionBlur",))
    ],
    "TransformFeedback": [
        ("VK_EXT_transform_feedback", "VkPhysicalDeviceTransformFeedbackFeaturesEXT", ("transformFeedback",))
    ],
    "GeometryStreams": [
        ("VK_EXT_transform_feedback", "VkPhysicalDeviceTransformFeedbackFeaturesEXT", ("geometryStreams",))
    ],
    "FragmentDensityEXT": [
        ("VK_EXT_fragment_density_map", "VkPhysicalDeviceFragmentDensityMapFeaturesEXT", ("fragmentDensityMap",)),
        ("VK_NV_shading_rate_image", "VkPhysicalDeviceShadingRateImageFeaturesNV", ("shadingRateImage",)),
    ],
    "PhysicalStorageBufferAddresses": [("", "VkPhysicalDeviceVulkan12Features", ("bufferDeviceAddress",))],
    "CooperativeMatrixNV": [
        ("VK_NV_cooperative_matrix", "VkPhysicalDeviceCooperativeMatrixFeaturesNV", ("cooperativeMatrix",))
    ],
    "IntegerFunctions2INTEL": [
        (
            "VK_INTEL_shader_integer_functions2",
            "VkPhysicalDeviceShaderIntegerFunctions2FeaturesINTEL",
            ("shaderIntegerFunctions2",),
        )
    ],
    "ShaderSMBuiltinsNV": [
        ("VK_NV_shader_sm_builtins", "VkPhysicalDeviceShaderSMBuiltinsFeaturesNV", ("shaderSMBuiltins",))
    ],
    "FragmentShaderSampleInterlockEXT": [
        (
            "VK_EXT_fragment_shader_interlock",
            "VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT",
            ("fragmentShaderSampleInterlock",),
        )
    ],
    "FragmentShaderPixelInterlockEXT": [
        (
            "VK_EXT_fragment_shader_interlock",
            "VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT",
            ("fragmentShaderPixelInterlock",),
        )
    ],
    "FragmentShaderShadingRateInterlockEXT": [
        (
            "VK_EXT_fragment_shader_interlock",
            "VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT",
            ("fragmentShaderShadingRateInterlock",),
        ),
        ("VK_NV_shading_rate_image", "VkPhysicalDeviceShadingRateImageFeaturesNV", ("shadingRateImage",)),
    ],
    "DemoteToHelperInvocation": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderDemoteToHelperInvocation",)),
        (
            "VK_EXT_shader_demote_to_helper_invocation",
            "VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures",
            ("shaderDemoteToHelperInvocation",),
        ),
    ],
    "FragmentShadingRateKHR": [
        (
            "VK_KHR_fragment_shading_rate",
            "VkPhysicalDeviceFragmentShadingRateFeaturesKHR",
            ("pipelineFragmentShadingRate", "primitiveFragmentShadingRate", "attachmentFragmentShadingRate"),
        )
    ],
    "WorkgroupMemoryExplicitLayoutKHR": [
        (
            "VK_KHR_workgroup_memory_explicit_layout",
            "VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR",
            ("workgroupMemoryExplicitLayout",),
        )
    ],
    "WorkgroupMemoryExplicitLayout8BitAccessKHR": [
        (
            "VK_KHR_workgroup_memory_explicit_layout",
            "VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR",
            ("workgroupMemoryExplicitLayout8BitAccess",),
        )
    ],
    "WorkgroupMemoryExplicitLayout16BitAccessKHR": [
        (
            "VK_KHR_workgroup_memory_explicit_layout",
            "VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR",
            ("workgroupMemoryExplicitLayout16BitAccess",),
        )
    ],
    "DotProductInputAll": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderIntegerDotProduct",)),
        (
            "VK_KHR_shader_integer_dot_product",
            "VkPhysicalDeviceShaderIntegerDotProductFeatures",
            ("shaderIntegerDotProduct",),
        ),
    ],
    "DotProductInput4x8Bit": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderIntegerDotProduct",)),
        (
            "VK_KHR_shader_integer_dot_product",
            "VkPhysicalDeviceShaderIntegerDotProductFeatures",
            ("shaderIntegerDotProduct",),
        ),
    ],
    "DotProductInput4x8BitPacked": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderIntegerDotProduct",)),
        (
            "VK_KHR_shader_integer_dot_product",
            "VkPhysicalDeviceShaderIntegerDotProductFeatures",
            ("shaderIntegerDotProduct",),
        ),
    ],
    "DotProduct": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderIntegerDotProduct",)),
        (
            "VK_KHR_shader_integer_dot_product",
            "VkPhysicalDeviceShaderIntegerDotProductFeatures",
            ("shaderIntegerDotProduct",),
        ),
    ],
    "FragmentBarycentricKHR": [
        (
            "VK_KHR_fragment_shader_barycentric",
            "VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR",
            ("fragmentShaderBarycentric",),
        ),
        (
            "VK_NV_fragment_shader_barycentric",
            "VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR",
            ("fragmentShaderBarycentric",),
        ),
    ],
    "TextureSampleWeightedQCOM": [
        ("VK_QCOM_image_processing", "VkPhysicalDeviceImageProcessingFeaturesQCOM", ("textureSampleWeighted",))
    ],
    "TextureBoxFilterQCOM": [
        ("VK_QCOM_image_processing", "VkPhysicalDeviceImageProcessingFeaturesQCOM", ("textureBoxFilter",))
    ],
    "TextureBlockMatchQCOM": [
        ("VK_QCOM_image_processing", "VkPhysicalDeviceImageProcessingFeaturesQCOM", ("textureBlockMatch",))
    ],
    "TextureBlockMatch2QCOM": [
        ("VK_QCOM_image_processing2", "VkPhysicalDeviceImageProcessing2FeaturesQCOM", ("textureBlockMatch2",))
    ],
    "MeshShadingEXT": [("VK_EXT_mesh_shader", "", ())],
    "RayTracingOpacityMicromapEXT": [("VK_EXT_opacity_micromap", "", ())],
    "CoreBuiltinsARM": [
        ("VK_ARM_shader_core_builtins", "VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM", ("shaderCoreBuiltins",))
    ],
    "ShaderInvocationReorderNV": [("VK_NV_ray_tracing_invocation_reorder", "", ())],
    "ClusterCullingShadingHUAWEI": [
        (
            "VK_HUAWEI_cluster_culling_shader",
            "VkPhysicalDeviceClusterCullingShaderFeaturesHUAWEI",
            ("clustercullingShader",),
        )
    ],
    "RayTracingPositionFetchKHR": [
        (
            "VK_KHR_ray_tracing_position_fetch",
            "VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR",
            ("rayTracingPositionFetch",),
        )
    ],
    "RayQueryPositionFetchKHR": [
        (
            "VK_KHR_ray_tracing_position_fetch",
            "VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR",
            ("rayTracingPositionFetch",),
        )
    ],
    "TileImageColorReadAccessEXT": [
        ("VK_EXT_shader_tile_image", "VkPhysicalDeviceShaderTileImageFeaturesEXT", ("shaderTileImageColorReadAccess",))
    ],
    "TileImageDepthReadAccessEXT": [
        ("VK_EXT_shader_tile_image", "VkPhysicalDeviceShaderTileImageFeaturesEXT", ("shaderTileImageDepthReadAccess",))
    ],
    "TileImageStencilReadAccessEXT": [
        (
            "VK_EXT_shader_tile_image",
            "VkPhysicalDeviceShaderTileImageFeaturesEXT",
            ("shaderTileImageStencilReadAccess",),
        )
    ],
    "CooperativeMatrixKHR": [
        ("VK_KHR_cooperative_matrix", "VkPhysicalDeviceCooperativeMatrixFeaturesKHR", ("cooperativeMatrix",))
    ],
    "ShaderEnqueueAMDX": [("VK_AMDX_shader_enqueue", "VkPhysicalDeviceShaderEnqueueFeaturesAMDX", ("shaderEnqueue",))],
    "GroupNonUniformRotateKHR": [
        ("1.4", "VkPhysicalDeviceVulkan14Features", ("shaderSubgroupRotate",)),
        ("VK_KHR_shader_subgroup_rotate", "VkPhysicalDeviceShaderSubgroupRotateFeatures", ("shaderSubgroupRotate",)),
    ],
    "ExpectAssumeKHR": [
        ("1.4", "VkPhysicalDeviceVulkan14Features", ("shaderExpectAssume",)),
        ("VK_KHR_shader_expect_assume", "VkPhysicalDeviceShaderExpectAssumeFeatures", ("shaderExpectAssume",)),
    ],
    "FloatControls2": [
        ("1.4", "VkPhysicalDeviceVulkan14Features", ("shaderFloatControls2",)),
        ("VK_KHR_shader_float_controls2", "VkPhysicalDeviceShaderFloatControls2Features", ("shaderFloatControls2",)),
    ],
    "QuadControlKHR": [
        ("VK_KHR_shader_quad_control", "VkPhysicalDeviceShaderQuadControlFeaturesKHR", ("shaderQuadControl",))
    ],
    "BFloat16TypeKHR": [
        ("VK_KHR_shader_bfloat16", "VkPhysicalDeviceShaderBfloat16FeaturesKHR", ("shaderBFloat16Type",))
    ],
    "BFloat16DotProductKHR": [
        ("VK_KHR_shader_bfloat16", "VkPhysicalDeviceShaderBfloat16FeaturesKHR", ("shaderBFloat16DotProduct",))
    ],
    "BFloat16CooperativeMatrixKHR": [
        ("VK_KHR_shader_bfloat16", "VkPhysicalDeviceShaderBfloat16FeaturesKHR", ("shaderBFloat16CooperativeMatrix",))
    ],
    "RawAccessChainsNV": [
        ("VK_NV_raw_access_chains", "VkPhysicalDeviceRawAccessChainsFeaturesNV", ("shaderRawAccessChains",))
    ],
    "ReplicatedCompositesEXT": [
        (
            "VK_EXT_shader_replicated_composites",
            "VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT",
            ("shaderReplicatedComposites",),
        )
    ],
    "TensorAddressingNV": [
        (
            "VK_NV_cooperative_matrix2",
            "VkPhysicalDeviceCooperativeMatrix2FeaturesNV",
            ("cooperativeMatrixTensorAddressing",),
        )
    ],
    "CooperativeMatrixReductionsNV": [
        ("VK_NV_cooperative_matrix2", "VkPhysicalDeviceCooperativeMatrix2FeaturesNV", ("cooperativeMatrixReductions",))
    ],
    "CooperativeMatrixConversionsNV": [
        ("VK_NV_cooperative_matrix2", "VkPhysicalDeviceCooperativeMatrix2FeaturesNV", ("cooperativeMatrixConversions",))
    ],
    "CooperativeMatrixPerElementOperationsNV": [
        (
            "VK_NV_cooperative_matrix2",
            "VkPhysicalDeviceCooperativeMatrix2FeaturesNV",
            ("cooperativeMatrixPerElementOperations",),
        )
    ],
    "CooperativeMatrixTensorAddressingNV": [
        (
            "VK_NV_cooperative_matrix2",
            "VkPhysicalDeviceCooperativeMatrix2FeaturesNV",
            ("cooperativeMatrixTensorAddressing",),
        )
    ],
    "CooperativeMatrixBlockLoadsNV": [
        ("VK_NV_cooperative_matrix2", "VkPhysicalDeviceCooperativeMatrix2FeaturesNV", ("cooperativeMatrixBlockLoads",))
    ],
    "RayTracingSpheresGeometryNV": [
        (
            "VK_NV_ray_tracing_linear_swept_spheres",
            "VkPhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV",
            ("spheres",),
        )
    ],
    "RayTracingLinearSweptSpheresGeometryNV": [
        (
            "VK_NV_ray_tracing_linear_swept_spheres",
            "VkPhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV",
            ("linearSweptSpheres",),
        )
    ],
    "RayTracingClusterAccelerationStructureNV": [
        (
            "VK_NV_cluster_acceleration_structure",
            "VkPhysicalDeviceClusterAccelerationStructureFeaturesNV",
            ("clusterAccelerationStructure",),
        )
    ],
    "CooperativeVectorNV": [
        ("VK_NV_cooperative_vector", "VkPhysicalDeviceCooperativeVectorFeaturesNV", ("cooperativeVector",))
    ],
    "CooperativeVectorTrainingNV": [
        ("VK_NV_cooperative_vector", "VkPhysicalDeviceCooperativeVectorFeaturesNV", ("cooperativeVectorTraining",))
    ],
    "PushConstantBanksNV": [
        ("VK_NV_push_constant_bank", "VkPhysicalDevicePushConstantBankFeaturesNV", ("pushConstantBank",))
    ],
    "ShaderInvocationReorderEXT": [("VK_EXT_ray_tracing_invocation_reorder", "", ())],
    "TileShadingQCOM": [("VK_QCOM_tile_shading", "VkPhysicalDeviceTileShadingFeaturesQCOM", ("tileShading",))],
    "TensorsARM": [("VK_ARM_tensors", "VkPhysicalDeviceTensorFeaturesARM", ("shaderTensorAccess",))],
    "StorageTensorArrayDynamicIndexingARM": [
        ("VK_ARM_tensors", "VkPhysicalDeviceTensorFeaturesARM", ("shaderStorageTensorArrayDynamicIndexing",))
    ],
    "StorageTensorArrayNonUniformIndexingARM": [
        ("VK_ARM_tensors", "VkPhysicalDeviceTensorFeaturesARM", ("shaderStorageTensorArrayNonUniformIndexing",))
    ],
    "Float8EXT": [("VK_EXT_shader_float8", "VkPhysicalDeviceShaderFloat8FeaturesEXT", ("shaderFloat8",))],
    "Float8CooperativeMatrixEXT": [
        ("VK_EXT_shader_float8", "VkPhysicalDeviceShaderFloat8FeaturesEXT", ("shaderFloat8CooperativeMatrix",))
    ],
    "GraphARM": [("VK_ARM_data_graph", "VkPhysicalDeviceDataGraphFeaturesARM", ("dataGraph",))],
    "UntypedPointersKHR": [
        (
            "VK_KHR_shader_untyped_pointers",
            "VkPhysicalDeviceShaderUntypedPointersFeaturesKHR",
            ("shaderUntypedPointers",),
        )
    ],
    "FMAKHR": [
        (
            "VK_KHR_shader_fma",
            "VkPhysicalDeviceShaderFmaFeaturesKHR",
            ("shaderFmaFloat16", "shaderFmaFloat32", "shaderFmaFloat64"),
        )
    ],
    "Shader64BitIndexingEXT": [
        ("VK_EXT_shader_64bit_indexing", "VkPhysicalDeviceShader64BitIndexingFeaturesEXT", ("shader64BitIndexing",))
    ],
    "LongVectorEXT": [("VK_EXT_shader_long_vector", "VkPhysicalDeviceShaderLongVectorFeaturesEXT", ("longVector",))],
    "DescriptorHeapEXT": [("VK_EXT_descriptor_heap", "VkPhysicalDeviceDescriptorHeapFeaturesEXT", ("descriptorHeap",))],
}
EXTENSIONS: dict[str, list[Way]] = {
    "SPV_KHR_variable_pointers": [("", "", ())],
    "SPV_AMD_shader_explicit_vertex_parameter": [("VK_AMD_shader_explicit_vertex_parameter", "", ())],
    "SPV_AMD_gcn_shader": [("VK_AMD_gcn_shader", "", ())],
    "SPV_AMD_gpu_shader_half_float": [("VK_AMD_gpu_shader_half_float", "", ())],
    "SPV_AMD_gpu_shader_int16": [("VK_AMD_gpu_shader_int16", "", ())],
    "SPV_AMD_shader_ballot": [("VK_AMD_shader_ballot", "", ())],
    "SPV_AMD_shader_fragment_mask": [("VK_AMD_shader_fragment_mask", "", ())],
    "SPV_AMD_shader_image_load_store_lod": [("VK_AMD_shader_image_load_store_lod", "", ())],
    "SPV_AMD_shader_trinary_minmax": [("VK_AMD_shader_trinary_minmax", "", ())],
    "SPV_AMD_texture_gather_bias_lod": [("VK_AMD_texture_gather_bias_lod", "", ())],
    "SPV_AMD_shader_early_and_late_fragment_tests": [("VK_AMD_shader_early_and_late_fragment_tests", "", ())],
    "SPV_KHR_shader_draw_parameters": [("", "", ())],
    "SPV_KHR_8bit_storage": [("", "", ())],
    "SPV_KHR_16bit_storage": [("", "", ())],
    "SPV_KHR_shader_clock": [("VK_KHR_shader_clock", "", ())],
    "SPV_KHR_float_controls": [("", "", ())],
    "SPV_KHR_storage_buffer_storage_class": [("", "", ())],
    "SPV_KHR_post_depth_coverage": [("VK_EXT_post_depth_coverage", "", ())],
    "SPV_EXT_shader_stencil_export": [("VK_EXT_shader_stencil_export", "", ())],
    "SPV_KHR_shader_ballot": [("VK_EXT_shader_subgroup_ballot", "", ())],
    "SPV_KHR_subgroup_vote": [("VK_EXT_shader_subgroup_vote", "", ())],
    "SPV_NV_sample_mask_override_coverage": [("VK_NV_sample_mask_override_coverage", "", ())],
    "SPV_NV_geometry_shader_passthrough": [("VK_NV_geometry_shader_passthrough", "", ())],
    "SPV_NV_mesh_shader": [("VK_NV_mesh_shader", "", ())],
    "SPV_NV_viewport_array2": [("VK_NV_viewport_array2", "", ())],
    "SPV_NV_shader_subgroup_partitioned": [
        ("VK_NV_shader_subgroup_partitioned", "", ()),
        ("VK_EXT_shader_subgroup_partitioned", "", ()),
    ],
    "SPV_EXT_shader_subgroup_partitioned": [("VK_EXT_shader_subgroup_partitioned", "", ())],
    "SPV_NV_shader_invocation_reorder": [("VK_NV_ray_tracing_invocation_reorder", "", ())],
    "SPV_EXT_shader_viewport_index_layer": [("", "", ())],
    "SPV_NVX_multiview_per_view_attributes": [("VK_NVX_multiview_per_view_attributes", "", ())],
    "SPV_EXT_descriptor_indexing": [("", "", ())],
    "SPV_KHR_vulkan_memory_model": [("", "", ())],
    "SPV_NV_compute_shader_derivatives": [("VK_NV_compute_shader_derivatives", "", ())],
    "SPV_NV_fragment_shader_barycentric": [("VK_NV_fragment_shader_barycentric", "", ())],
    "SPV_NV_shader_image_footprint": [("VK_NV_shader_image_footprint", "", ())],
    "SPV_NV_shading_rate": [("VK_NV_shading_rate_image", "", ())],
    "SPV_NV_ray_tracing": [("VK_NV_ray_tracing", "", ())],
    "SPV_KHR_ray_tracing": [("VK_KHR_ray_tracing_pipeline", "", ())],
    "SPV_KHR_ray_query": [("VK_KHR_ray_query", "", ())],
    "SPV_KHR_ray_cull_mask": [("VK_KHR_ray_tracing_maintenance1", "", ())],
    "SPV_GOOGLE_hlsl_functionality1": [("VK_GOOGLE_hlsl_functionality1", "", ())],
    "SPV_GOOGLE_user_type": [("VK_GOOGLE_user_type", "", ())],
    "SPV_GOOGLE_decorate_string": [("VK_GOOGLE_decorate_string", "", ())],
    "SPV_EXT_fragment_invocation_density": [("VK_EXT_fragment_density_map", "", ())],
    "SPV_KHR_physical_storage_buffer": [("", "", ())],
    "SPV_EXT_physical_storage_buffer": [("VK_EXT_buffer_device_address", "", ())],
    "SPV_NV_cooperative_matrix": [("VK_NV_cooperative_matrix", "", ())],
    "SPV_NV_shader_sm_builtins": [("VK_NV_shader_sm_builtins", "", ())],
    "SPV_EXT_fragment_shader_interlock": [("VK_EXT_fragment_shader_interlock", "", ())],
    "SPV_EXT_demote_to_helper_invocation": [("1.3", "", ()), ("VK_EXT_shader_demote_to_helper_invocation", "", ())],
    "SPV_KHR_fragment_shading_rate": [("VK_KHR_fragment_shading_rate", "", ())],
    "SPV_KHR_non_semantic_info": [("1.3", "", ()), ("VK_KHR_shader_non_semantic_info", "", ())],
    "SPV_EXT_shader_image_int64": [("VK_EXT_shader_image_atomic_int64", "", ())],
    "SPV_KHR_terminate_invocation": [("1.3", "", ()), ("VK_KHR_shader_terminate_invocation", "", ())],
    "SPV_KHR_multiview": [("", "", ())],
    "SPV_KHR_workgroup_memory_explicit_layout": [("VK_KHR_workgroup_memory_explicit_layout", "", ())],
    "SPV_EXT_shader_atomic_float_add": [("VK_EXT_shader_atomic_float", "", ())],
    "SPV_KHR_fragment_shader_barycentric": [("VK_KHR_fragment_shader_barycentric", "", ())],
    "SPV_KHR_subgroup_uniform_control_flow": [("VK_KHR_shader_subgroup_uniform_control_flow", "", ())],
    "SPV_EXT_shader_atomic_float_min_max": [("VK_EXT_shader_atomic_float2", "", ())],
    "SPV_EXT_shader_atomic_float16_add": [("VK_EXT_shader_atomic_float2", "", ())],
    "SPV_NV_shader_atomic_fp16_vector": [("VK_NV_shader_atomic_float16_vector", "", ())],
    "SPV_EXT_fragment_fully_covered": [("VK_EXT_conservative_rasterization", "", ())],
    "SPV_KHR_integer_dot_product": [("1.3", "", ()), ("VK_KHR_shader_integer_dot_product", "", ())],
    "SPV_INTEL_shader_integer_functions2": [("VK_INTEL_shader_integer_functions2", "", ())],
    "SPV_KHR_device_group": [("", "", ())],
    "SPV_QCOM_image_processing": [("VK_QCOM_image_processing", "", ())],
    "SPV_QCOM_image_processing2": [("VK_QCOM_image_processing2", "", ())],
    "SPV_EXT_mesh_shader": [("VK_EXT_mesh_shader", "", ())],
    "SPV_KHR_ray_tracing_position_fetch": [("VK_KHR_ray_tracing_position_fetch", "", ())],
    "SPV_EXT_shader_tile_image": [("VK_EXT_shader_tile_image", "", ())],
    "SPV_EXT_opacity_micromap": [("VK_EXT_opacity_micromap", "", ())],
    "SPV_KHR_cooperative_matrix": [("VK_KHR_cooperative_matrix", "", ())],
    "SPV_ARM_core_builtins": [("VK_ARM_shader_core_builtins", "", ())],
    "SPV_HUAWEI_cluster_culling_shader": [("VK_HUAWEI_cluster_culling_shader", "", ())],
    "SPV_HUAWEI_subpass_shading": [("VK_HUAWEI_subpass_shading", "", ())],
    "SPV_NV_ray_tracing_motion_blur": [("VK_NV_ray_tracing_motion_blur", "", ())],
    "SPV_KHR_maximal_reconvergence": [("VK_KHR_shader_maximal_reconvergence", "", ())],
    "SPV_KHR_subgroup_rotate": [("1.4", "", ()), ("VK_KHR_shader_subgroup_rotate", "", ())],
    "SPV_KHR_expect_assume": [("1.4", "", ()), ("VK_KHR_shader_expect_assume", "", ())],
    "SPV_KHR_float_controls2": [("1.4", "", ()), ("VK_KHR_shader_float_controls2", "", ())],
    "SPV_KHR_fma": [("VK_KHR_shader_fma", "", ())],
    "SPV_KHR_quad_control": [("VK_KHR_shader_quad_control", "", ())],
    "SPV_KHR_bfloat16": [("VK_KHR_shader_bfloat16", "", ())],
    "SPV_NV_raw_access_chains": [("VK_NV_raw_access_chains", "", ())],
    "SPV_KHR_compute_shader_derivatives": [("VK_KHR_compute_shader_derivatives", "", ())],
    "SPV_EXT_replicated_composites": [("VK_EXT_shader_replicated_composites", "", ())],
    "SPV_KHR_relaxed_extended_instruction": [("VK_KHR_shader_relaxed_extended_instruction", "", ())],
    "SPV_NV_cooperative_matrix2": [("VK_NV_cooperative_matrix2", "", ())],
    "SPV_NV_tensor_addressing": [("VK_NV_cooperative_matrix2", "", ())],
    "SPV_NV_linear_swept_spheres": [("VK_NV_ray_tracing_linear_swept_spheres", "", ())],
    "SPV_NV_cluster_acceleration_structure": [("VK_NV_cluster_acceleration_structure", "", ())],
    "SPV_NV_cooperative_vector": [("VK_NV_cooperative_vector", "", ())],
    "SPV_NV_push_constant_bank": [("VK_NV_push_constant_bank", "", ())],
    "SPV_EXT_shader_invocation_reorder": [("VK_EXT_ray_tracing_invocation_reorder", "", ())],
    "SPV_QCOM_tile_shading": [("VK_QCOM_tile_shading", "", ())],
    "SPV_ARM_tensors": [("VK_ARM_tensors", "", ())],
    "SPV_EXT_float8": [("VK_EXT_shader_float8", "", ())],
    "SPV_ARM_graph": [("VK_ARM_data_graph", "", ())],
    "SPV_KHR_untyped_pointers": [("VK_KHR_shader_untyped_pointers", "", ())],
    "SPV_EXT_shader_64bit_indexing": [("VK_EXT_shader_64bit_indexing", "", ())],
    "SPV_EXT_long_vector": [("VK_EXT_shader_long_vector", "", ())],
    "SPV_EXT_descriptor_heap": [("VK_EXT_descriptor_heap", "", ())],
}
FEATURES: dict[str, list[Way]] = {
    "vertexPipelineStoresAndAtomics": [("", "VkPhysicalDeviceFeatures", ("vertexPipelineStoresAndAtomics",))],
    "fragmentStoresAndAtomics": [("", "VkPhysicalDeviceFeatures", ("fragmentStoresAndAtomics",))],
    "shaderStorageBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderStorageBufferArrayDynamicIndexing",))
    ],
    "shaderUniformBufferArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderUniformBufferArrayDynamicIndexing",))
    ],
    "shaderSampledImageArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderSampledImageArrayDynamicIndexing",))
    ],
    "shaderStorageImageArrayDynamicIndexing": [
        ("", "VkPhysicalDeviceFeatures", ("shaderStorageImageArrayDynamicIndexing",))
    ],
    "shaderStorageImageExtendedFormats": [("", "VkPhysicalDeviceFeatures", ("shaderStorageImageExtendedFormats",))],
    "independentBlend": [("", "VkPhysicalDeviceFeatures", ("independentBlend",))],
    "dualSrcBlend": [("", "VkPhysicalDeviceFeatures", ("dualSrcBlend",))],
    "samplerAnisotropy": [("", "VkPhysicalDeviceFeatures", ("samplerAnisotropy",))],
    "textureCompressionBC": [("", "VkPhysicalDeviceFeatures", ("textureCompressionBC",))],
    "multiview": [("", "VkPhysicalDeviceVulkan11Features", ("multiview",))],
    "multiviewGeometryShader": [("", "VkPhysicalDeviceVulkan11Features", ("multiviewGeometryShader",))],
    "multiviewTessellationShader": [("", "VkPhysicalDeviceVulkan11Features", ("multiviewTessellationShader",))],
    "scalarBlockLayout": [("", "VkPhysicalDeviceVulkan12Features", ("scalarBlockLayout",))],
    "uniformBufferStandardLayout": [("", "VkPhysicalDeviceVulkan12Features", ("uniformBufferStandardLayout",))],
    "shaderSubgroupExtendedTypes": [("", "VkPhysicalDeviceVulkan12Features", ("shaderSubgroupExtendedTypes",))],
    "vulkanMemoryModelAvailabilityVisibilityChains": [
        ("", "VkPhysicalDeviceVulkan12Features", ("vulkanMemoryModelAvailabilityVisibilityChains",))
    ],
    "subgroupBroadcastDynamicId": [("", "VkPhysicalDeviceVulkan12Features", ("subgroupBroadcastDynamicId",))],
    "shaderBufferInt64Atomics": [("", "VkPhysicalDeviceVulkan12Features", ("shaderBufferInt64Atomics",))],
    "shaderSharedInt64Atomics": [("", "VkPhysicalDeviceVulkan12Features", ("shaderSharedInt64Atomics",))],
    "bufferDeviceAddress": [("", "VkPhysicalDeviceVulkan12Features", ("bufferDeviceAddress",))],
    "descriptorBindingPartiallyBound": [("", "VkPhysicalDeviceVulkan12Features", ("descriptorBindingPartiallyBound",))],
    "samplerFilterMinmax": [("", "VkPhysicalDeviceVulkan12Features", ("samplerFilterMinmax",))],
    "samplerMirrorClampToEdge": [("", "VkPhysicalDeviceVulkan12Features", ("samplerMirrorClampToEdge",))],
    "maintenance4": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("maintenance4",)),
        ("VK_KHR_maintenance4", "VkPhysicalDeviceMaintenance4Features", ("maintenance4",)),
    ],
    "shaderZeroInitializeWorkgroupMemory": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderZeroInitializeWorkgroupMemory",)),
        (
            "VK_KHR_zero_initialize_workgroup_memory",
            "VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures",
            ("shaderZeroInitializeWorkgroupMemory",),
        ),
    ],
    "shaderTerminateInvocation": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("shaderTerminateInvocation",)),
        (
            "VK_KHR_shader_terminate_invocation",
            "VkPhysicalDeviceShaderTerminateInvocationFeatures",
            ("shaderTerminateInvocation",),
        ),
    ],
    "subgroupSizeControl": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("subgroupSizeControl",)),
        ("VK_EXT_subgroup_size_control", "VkPhysicalDeviceSubgroupSizeControlFeatures", ("subgroupSizeControl",)),
    ],
    "computeFullSubgroups": [
        ("1.3", "VkPhysicalDeviceVulkan13Features", ("computeFullSubgroups",)),
        ("VK_EXT_subgroup_size_control", "VkPhysicalDeviceSubgroupSizeControlFeatures", ("computeFullSubgroups",)),
    ],
    "maintenance8": [("VK_KHR_maintenance8", "VkPhysicalDeviceMaintenance8FeaturesKHR", ("maintenance8",))],
    "maintenance9": [("VK_KHR_maintenance9", "VkPhysicalDeviceMaintenance9FeaturesKHR", ("maintenance9",))],
    "shaderUniformBufferUnsizedArray": [
        (
            "VK_EXT_shader_uniform_buffer_unsized_array",
            "VkPhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT",
            ("shaderUniformBufferUnsizedArray",),
        )
    ],
    "taskShader": [("VK_EXT_mesh_shader", "VkPhysicalDeviceMeshShaderFeaturesEXT", ("taskShader",))],
    "meshShader": [("VK_EXT_mesh_shader", "VkPhysicalDeviceMeshShaderFeaturesEXT", ("meshShader",))],
    "multiviewMeshShader": [("VK_EXT_mesh_shader", "VkPhysicalDeviceMeshShaderFeaturesEXT", ("multiviewMeshShader",))],
    "accelerationStructure": [
        (
            "VK_KHR_acceleration_structure",
            "VkPhysicalDeviceAccelerationStructureFeaturesKHR",
            ("accelerationStructure",),
        )
    ],
    "shaderEarlyAndLateFragmentTests": [
        (
            "VK_AMD_shader_early_and_late_fragment_tests",
            "VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD",
            ("shaderEarlyAndLateFragmentTests",),
        )
    ],
    "shaderSubgroupClock": [
        ("VK_KHR_shader_clock", "VkPhysicalDeviceShaderClockFeaturesKHR", ("shaderSubgroupClock",))
    ],
    "shaderDeviceClock": [("VK_KHR_shader_clock", "VkPhysicalDeviceShaderClockFeaturesKHR", ("shaderDeviceClock",))],
    "shaderBufferFloat32Atomics": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderBufferFloat32Atomics",))
    ],
    "shaderSharedFloat32Atomics": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderSharedFloat32Atomics",))
    ],
    "shaderBufferFloat64Atomics": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderBufferFloat64Atomics",))
    ],
    "shaderSharedFloat64Atomics": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderSharedFloat64Atomics",))
    ],
    "shaderImageFloat32Atomics": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderImageFloat32Atomics",))
    ],
    "shaderBufferFloat32AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderBufferFloat32AtomicAdd",),
        )
    ],
    "shaderSharedFloat32AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderSharedFloat32AtomicAdd",),
        )
    ],
    "shaderImageFloat32AtomicAdd": [
        ("VK_EXT_shader_atomic_float", "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT", ("shaderImageFloat32AtomicAdd",))
    ],
    "shaderBufferFloat64AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderBufferFloat64AtomicAdd",),
        )
    ],
    "shaderSharedFloat64AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float",
            "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT",
            ("shaderSharedFloat64AtomicAdd",),
        )
    ],
    "shaderBufferFloat16Atomics": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat16Atomics",),
        )
    ],
    "shaderSharedFloat16Atomics": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderSharedFloat16Atomics",),
        )
    ],
    "shaderBufferFloat16AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat16AtomicAdd",),
        )
    ],
    "shaderSharedFloat16AtomicAdd": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderSharedFloat16AtomicAdd",),
        )
    ],
    "shaderBufferFloat16AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat16AtomicMinMax",),
        )
    ],
    "shaderSharedFloat16AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderSharedFloat16AtomicMinMax",),
        )
    ],
    "shaderBufferFloat32AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat32AtomicMinMax",),
        )
    ],
    "shaderSharedFloat32AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderSharedFloat32AtomicMinMax",),
        )
    ],
    "shaderImageFloat32AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderImageFloat32AtomicMinMax",),
        )
    ],
    "shaderBufferFloat64AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderBufferFloat64AtomicMinMax",),
        )
    ],
    "shaderSharedFloat64AtomicMinMax": [
        (
            "VK_EXT_shader_atomic_float2",
            "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT",
            ("shaderSharedFloat64AtomicMinMax",),
        )
    ],
    "shaderMaximalReconvergence": [
        (
            "VK_KHR_shader_maximal_reconvergence",
            "VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR",
            ("shaderMaximalReconvergence",),
        )
    ],
    "shaderSubgroupUniformControlFlow": [
        (
            "VK_KHR_shader_subgroup_uniform_control_flow",
            "VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR",
            ("shaderSubgroupUniformControlFlow",),
        )
    ],
    "shaderRelaxedExtendedInstruction": [
        (
            "VK_KHR_shader_relaxed_extended_instruction",
            "VkPhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR",
            ("shaderRelaxedExtendedInstruction",),
        )
    ],
    "shaderSubgroupRotateClustered": [
        ("1.4", "VkPhysicalDeviceVulkan14Features", ("shaderSubgroupRotateClustered",)),
        (
            "VK_KHR_shader_subgroup_rotate",
            "VkPhysicalDeviceShaderSubgroupRotateFeatures",
            ("shaderSubgroupRotateClustered",),
        ),
    ],
    "workgroupMemoryExplicitLayoutScalarBlockLayout": [
        (
            "VK_KHR_workgroup_memory_explicit_layout",
            "VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR",
            ("workgroupMemoryExplicitLayoutScalarBlockLayout",),
        )
    ],
    "cooperativeMatrixWorkgroupScope": [
        (
            "VK_NV_cooperative_matrix2",
            "VkPhysicalDeviceCooperativeMatrix2FeaturesNV",
            ("cooperativeMatrixWorkgroupScope",),
        )
    ],
    "cooperativeMatrixFlexibleDimensions": [
        (
            "VK_NV_cooperative_matrix2",
            "VkPhysicalDeviceCooperativeMatrix2FeaturesNV",
            ("cooperativeMatrixFlexibleDimensions",),
        )
    ],
}
DEPENDENCIES: dict[str, list[str]] = {
    "VK_EXT_shader_atomic_float2": ["VK_EXT_shader_atomic_float"],
    "VK_KHR_ray_tracing_pipeline": ["VK_KHR_acceleration_structure"],
    "VK_KHR_ray_query": ["VK_KHR_acceleration_structure"],
    "VK_KHR_ray_tracing_maintenance1": ["VK_KHR_acceleration_structure"],
    "VK_NV_ray_tracing_motion_blur": ["VK_KHR_ray_tracing_pipeline"],
    "VK_QCOM_image_processing": ["VK_KHR_format_feature_flags2"],
    "VK_QCOM_image_processing2": ["VK_QCOM_image_processing"],
    "VK_EXT_opacity_micromap": ["VK_KHR_acceleration_structure", "VK_KHR_synchronization2"],
    "VK_NV_ray_tracing_invocation_reorder": ["VK_KHR_ray_tracing_pipeline"],
    "VK_KHR_ray_tracing_position_fetch": ["VK_KHR_acceleration_structure"],
    "VK_AMDX_shader_enqueue": [
        "VK_KHR_synchronization2",
        "VK_EXT_extended_dynamic_state",
        "VK_KHR_maintenance5",
        "VK_KHR_pipeline_library",
    ],
    "VK_KHR_shader_quad_control": ["VK_KHR_shader_maximal_reconvergence"],
    "VK_NV_cooperative_matrix2": ["VK_KHR_cooperative_matrix"],
    "VK_NV_ray_tracing_linear_swept_spheres": ["VK_KHR_ray_tracing_pipeline"],
    "VK_NV_cluster_acceleration_structure": ["VK_KHR_acceleration_structure"],
    "VK_EXT_ray_tracing_invocation_reorder": ["VK_KHR_ray_tracing_pipeline"],
    "VK_QCOM_tile_shading": ["VK_QCOM_tile_properties"],
    "VK_ARM_data_graph": ["VK_KHR_maintenance5", "VK_KHR_deferred_host_operations"],
    "VK_EXT_descriptor_heap": ["VK_KHR_maintenance5"],
    "VK_HUAWEI_subpass_shading": ["VK_KHR_synchronization2"],
    "VK_KHR_acceleration_structure": ["VK_KHR_deferred_host_operations"],
    "VK_KHR_maintenance5": ["VK_KHR_dynamic_rendering"],
}
# Each feature struct's sType, its number of VkBool32 members, and the positions of those that are named above.
STRUCTS: dict[str, tuple[int, int, dict[str, int]]] = {
    "VkPhysicalDeviceFeatures": (
        0,
        55,
        {
            "geometryShader": 4,
            "tessellationShader": 5,
            "shaderFloat64": 39,
            "shaderInt64": 40,
            "shaderInt16": 41,
            "shaderTessellationAndGeometryPointSize": 27,
            "shaderImageGatherExtended": 28,
            "shaderStorageImageMultisample": 30,
            "shaderUniformBufferArrayDynamicIndexing": 33,
            "shaderSampledImageArrayDynamicIndexing": 34,
            "shaderStorageBufferArrayDynamicIndexing": 35,
            "shaderStorageImageArrayDynamicIndexing": 36,
            "shaderClipDistance": 37,
            "shaderCullDistance": 38,
            "imageCubeArray": 2,
            "sampleRateShading": 6,
            "shaderResourceResidency": 42,
            "shaderResourceMinLod": 43,
            "shaderStorageImageReadWithoutFormat": 31,
            "shaderStorageImageWriteWithoutFormat": 32,
            "multiViewport": 18,
            "vertexPipelineStoresAndAtomics": 25,
            "fragmentStoresAndAtomics": 26,
            "shaderStorageImageExtendedFormats": 29,
            "independentBlend": 3,
            "dualSrcBlend": 7,
            "samplerAnisotropy": 19,
            "textureCompressionBC": 22,
        },
    ),
    "VkPhysicalDeviceVulkan12Features": (
        51,
        47,
        {
            "shaderBufferInt64Atomics": 5,
            "shaderSharedInt64Atomics": 6,
            "shaderOutputViewportIndex": 44,
            "shaderOutputLayer": 45,
            "runtimeDescriptorArray": 29,
            "shaderInputAttachmentArrayDynamicIndexing": 10,
            "shaderUniformTexelBufferArrayDynamicIndexing": 11,
            "shaderStorageTexelBufferArrayDynamicIndexing": 12,
            "shaderUniformBufferArrayNonUniformIndexing": 13,
            "shaderSampledImageArrayNonUniformIndexing": 14,
            "shaderStorageBufferArrayNonUniformIndexing": 15,
            "shaderStorageImageArrayNonUniformIndexing": 16,
            "shaderInputAttachmentArrayNonUniformIndexing": 17,
            "shaderUniformTexelBufferArrayNonUniformIndexing": 18,
            "shaderStorageTexelBufferArrayNonUniformIndexing": 19,
            "shaderFloat16": 7,
            "shaderInt8": 8,
            "storageBuffer8BitAccess": 2,
            "uniformAndStorageBuffer8BitAccess": 3,
            "storagePushConstant8": 4,
            "vulkanMemoryModel": 41,
            "vulkanMemoryModelDeviceScope": 42,
            "bufferDeviceAddress": 38,
            "scalarBlockLayout": 31,
            "uniformBufferStandardLayout": 33,
            "shaderSubgroupExtendedTypes": 34,
            "vulkanMemoryModelAvailabilityVisibilityChains": 43,
            "subgroupBroadcastDynamicId": 46,
            "descriptorBindingPartiallyBound": 27,
            "samplerFilterMinmax": 30,
            "samplerMirrorClampToEdge": 0,
        },
    ),
    "VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT": (1000234000, 2, {"shaderImageInt64Atomics": 0}),
    "VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT": (
        1000273000,
        12,
        {
            "shaderBufferFloat16AtomicAdd": 1,
            "shaderSharedFloat16AtomicAdd": 6,
            "shaderBufferFloat16AtomicMinMax": 2,
            "shaderSharedFloat16AtomicMinMax": 7,
            "shaderBufferFloat32AtomicMinMax": 3,
            "shaderSharedFloat32AtomicMinMax": 8,
            "shaderImageFloat32AtomicMinMax": 10,
            "shaderBufferFloat64AtomicMinMax": 4,
            "shaderSharedFloat64AtomicMinMax": 9,
            "shaderBufferFloat16Atomics": 0,
            "shaderSharedFloat16Atomics": 5,
        },
    ),
    "VkPhysicalDeviceShaderAtomicFloatFeaturesEXT": (
        1000260000,
        12,
        {
            "shaderBufferFloat32AtomicAdd": 1,
            "shaderSharedFloat32AtomicAdd": 5,
            "shaderImageFloat32AtomicAdd": 9,
            "shaderBufferFloat64AtomicAdd": 3,
            "shaderSharedFloat64AtomicAdd": 7,
            "shaderBufferFloat32Atomics": 0,
            "shaderSharedFloat32Atomics": 4,
            "shaderBufferFloat64Atomics": 2,
            "shaderSharedFloat64Atomics": 6,
            "shaderImageFloat32Atomics": 8,
        },
    ),
    "VkPhysicalDeviceShaderAtomicFloat16VectorFeaturesNV": (1000563000, 1, {"shaderFloat16VectorAtomics": 0}),
    "VkPhysicalDeviceVulkan11Features": (
        49,
        12,
        {
            "shaderDrawParameters": 11,
            "multiview": 4,
            "variablePointersStorageBuffer": 7,
            "variablePointers": 8,
            "storageBuffer16BitAccess": 0,
            "uniformAndStorageBuffer16BitAccess": 1,
            "storagePushConstant16": 2,
            "storageInputOutput16": 3,
            "multiviewGeometryShader": 5,
            "multiviewTessellationShader": 6,
        },
    ),
    "VkPhysicalDeviceShaderDrawParametersFeatures": (1000063000, 1, {"shaderDrawParameters": 0}),
    "VkPhysicalDeviceMultiviewFeatures": (1000053001, 3, {"multiview": 0}),
    "VkPhysicalDeviceVariablePointersFeatures": (
        1000120000,
        2,
        {"variablePointersStorageBuffer": 0, "variablePointers": 1},
    ),
    "VkPhysicalDevice16BitStorageFeatures": (
        1000083000,
        4,
        {
            "storageBuffer16BitAccess": 0,
            "uniformAndStorageBuffer16BitAccess": 1,
            "storagePushConstant16": 2,
            "storageInputOutput16": 3,
        },
    ),
    "VkPhysicalDeviceShaderSubgroupPartitionedFeaturesEXT": (1000662000, 1, {"shaderSubgroupPartitioned": 0}),
    "VkPhysicalDeviceComputeShaderDerivativesFeaturesKHR": (
        1000201000,
        2,
        {"computeDerivativeGroupQuads": 0, "computeDerivativeGroupLinear": 1},
    ),
    "VkPhysicalDeviceShaderImageFootprintFeaturesNV": (1000204000, 1, {"imageFootprint": 0}),
    "VkPhysicalDeviceRayTracingPipelineFeaturesKHR": (
        1000347000,
        5,
        {"rayTracingPipeline": 0, "rayTraversalPrimitiveCulling": 4},
    ),
    "VkPhysicalDeviceRayQueryFeaturesKHR": (1000348013, 1, {"rayQuery": 0}),
    "VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR": (1000386000, 2, {"rayTracingMaintenance1": 0}),
    "VkPhysicalDeviceRayTracingMotionBlurFeaturesNV": (1000327001, 2, {"rayTracingMotionBlur": 0}),
    "VkPhysicalDeviceTransformFeedbackFeaturesEXT": (1000028000, 2, {"transformFeedback": 0, "geometryStreams": 1}),
    "VkPhysicalDeviceFragmentDensityMapFeaturesEXT": (1000218000, 3, {"fragmentDensityMap": 0}),
    "VkPhysicalDeviceShadingRateImageFeaturesNV": (1000164001, 2, {"shadingRateImage": 0}),
    "VkPhysicalDeviceBufferDeviceAddressFeaturesEXT": (1000244000, 3, {"bufferDeviceAddress": 0}),
    "VkPhysicalDeviceCooperativeMatrixFeaturesNV": (1000249000, 2, {"cooperativeMatrix": 0}),
    "VkPhysicalDeviceShaderIntegerFunctions2FeaturesINTEL": (1000209000, 1, {"shaderIntegerFunctions2": 0}),
    "VkPhysicalDeviceShaderSMBuiltinsFeaturesNV": (1000154000, 1, {"shaderSMBuiltins": 0}),
    "VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT": (
        1000251000,
        3,
        {
            "fragmentShaderSampleInterlock": 0,
            "fragmentShaderPixelInterlock": 1,
            "fragmentShaderShadingRateInterlock": 2,
        },
    ),
    "VkPhysicalDeviceVulkan13Features": (
        53,
        15,
        {
            "shaderDemoteToHelperInvocation": 5,
            "shaderIntegerDotProduct": 13,
            "maintenance4": 14,
            "shaderZeroInitializeWorkgroupMemory": 11,
            "shaderTerminateInvocation": 6,
            "subgroupSizeControl": 7,
            "computeFullSubgroups": 8,
        },
    ),
    "VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures": (1000276000, 1, {"shaderDemoteToHelperInvocation": 0}),
    "VkPhysicalDeviceFragmentShadingRateFeaturesKHR": (
        1000226003,
        3,
        {"pipelineFragmentShadingRate": 0, "primitiveFragmentShadingRate": 1, "attachmentFragmentShadingRate": 2},
    ),
    "VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR": (
        1000336000,
        4,
        {
            "workgroupMemoryExplicitLayout": 0,
            "workgroupMemoryExplicitLayout8BitAccess": 2,
            "workgroupMemoryExplicitLayout16BitAccess": 3,
            "workgroupMemoryExplicitLayoutScalarBlockLayout": 1,
        },
    ),
    "VkPhysicalDeviceShaderIntegerDotProductFeatures": (1000280000, 1, {"shaderIntegerDotProduct": 0}),
    "VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR": (1000203000, 1, {"fragmentShaderBarycentric": 0}),
    "VkPhysicalDeviceImageProcessingFeaturesQCOM": (
        1000440000,
        3,
        {"textureSampleWeighted": 0, "textureBoxFilter": 1, "textureBlockMatch": 2},
    ),
    "VkPhysicalDeviceImageProcessing2FeaturesQCOM": (1000518000, 1, {"textureBlockMatch2": 0}),
    "VkPhysicalDeviceShaderCoreBuiltinsFeaturesARM": (1000497000, 1, {"shaderCoreBuiltins": 0}),
    "VkPhysicalDeviceClusterCullingShaderFeaturesHUAWEI": (1000404000, 2, {"clustercullingShader": 0}),
    "VkPhysicalDeviceRayTracingPositionFetchFeaturesKHR": (1000481000, 1, {"rayTracingPositionFetch": 0}),
    "VkPhysicalDeviceShaderTileImageFeaturesEXT": (
        1000395000,
        3,
        {
            "shaderTileImageColorReadAccess": 0,
            "shaderTileImageDepthReadAccess": 1,
            "shaderTileImageStencilReadAccess": 2,
        },
    ),
    "VkPhysicalDeviceCooperativeMatrixFeaturesKHR": (1000506000, 2, {"cooperativeMatrix": 0}),
    "VkPhysicalDeviceShaderEnqueueFeaturesAMDX": (1000134000, 2, {"shaderEnqueue": 0}),
    "VkPhysicalDeviceVulkan14Features": (
        55,
        21,
        {
            "shaderSubgroupRotate": 1,
            "shaderExpectAssume": 4,
            "shaderFloatControls2": 3,
            "shaderSubgroupRotateClustered": 2,
        },
    ),
    "VkPhysicalDeviceShaderSubgroupRotateFeatures": (
        1000416000,
        2,
        {"shaderSubgroupRotate": 0, "shaderSubgroupRotateClustered": 1},
    ),
    "VkPhysicalDeviceShaderExpectAssumeFeatures": (1000544000, 1, {"shaderExpectAssume": 0}),
    "VkPhysicalDeviceShaderFloatControls2Features": (1000528000, 1, {"shaderFloatControls2": 0}),
    "VkPhysicalDeviceShaderQuadControlFeaturesKHR": (1000235000, 1, {"shaderQuadControl": 0}),
    "VkPhysicalDeviceShaderBfloat16FeaturesKHR": (
        1000141000,
        3,
        {"shaderBFloat16Type": 0, "shaderBFloat16DotProduct": 1, "shaderBFloat16CooperativeMatrix": 2},
    ),
    "VkPhysicalDeviceRawAccessChainsFeaturesNV": (1000555000, 1, {"shaderRawAccessChains": 0}),
    "VkPhysicalDeviceShaderReplicatedCompositesFeaturesEXT": (1000564000, 1, {"shaderReplicatedComposites": 0}),
    "VkPhysicalDeviceCooperativeMatrix2FeaturesNV": (
        1000593000,
        7,
        {
            "cooperativeMatrixTensorAddressing": 5,
            "cooperativeMatrixReductions": 2,
            "cooperativeMatrixConversions": 3,
            "cooperativeMatrixPerElementOperations": 4,
            "cooperativeMatrixBlockLoads": 6,
            "cooperativeMatrixWorkgroupScope": 0,
            "cooperativeMatrixFlexibleDimensions": 1,
        },
    ),
    "VkPhysicalDeviceRayTracingLinearSweptSpheresFeaturesNV": (1000429008, 2, {"spheres": 0, "linearSweptSpheres": 1}),
    "VkPhysicalDeviceClusterAccelerationStructureFeaturesNV": (1000569000, 1, {"clusterAccelerationStructure": 0}),
    "VkPhysicalDeviceCooperativeVectorFeaturesNV": (
        1000491000,
        2,
        {"cooperativeVector": 0, "cooperativeVectorTraining": 1},
    ),
    "VkPhysicalDevicePushConstantBankFeaturesNV": (1000580001, 1, {"pushConstantBank": 0}),
    "VkPhysicalDeviceTileShadingFeaturesQCOM": (1000309000, 14, {"tileShading": 0}),
    "VkPhysicalDeviceTensorFeaturesARM": (
        1000460009,
        6,
        {
            "shaderTensorAccess": 1,
            "shaderStorageTensorArrayDynamicIndexing": 2,
            "shaderStorageTensorArrayNonUniformIndexing": 3,
        },
    ),
    "VkPhysicalDeviceShaderFloat8FeaturesEXT": (1000567000, 2, {"shaderFloat8": 0, "shaderFloat8CooperativeMatrix": 1}),
    "VkPhysicalDeviceDataGraphFeaturesARM": (1000507006, 5, {"dataGraph": 0}),
    "VkPhysicalDeviceShaderUntypedPointersFeaturesKHR": (1000387000, 1, {"shaderUntypedPointers": 0}),
    "VkPhysicalDeviceShaderFmaFeaturesKHR": (
        1000579000,
        3,
        {"shaderFmaFloat16": 0, "shaderFmaFloat32": 1, "shaderFmaFloat64": 2},
    ),
    "VkPhysicalDeviceShader64BitIndexingFeaturesEXT": (1000627000, 1, {"shader64BitIndexing": 0}),
    "VkPhysicalDeviceShaderLongVectorFeaturesEXT": (1000635000, 1, {"longVector": 0}),
    "VkPhysicalDeviceDescriptorHeapFeaturesEXT": (1000135009, 2, {"descriptorHeap": 0}),
    "VkPhysicalDeviceSubgroupSizeControlFeatures": (
        1000225002,
        2,
        {"subgroupSizeControl": 0, "computeFullSubgroups": 1},
    ),
    "VkPhysicalDeviceMaintenance8FeaturesKHR": (1000574000, 1, {"maintenance8": 0}),
    "VkPhysicalDeviceMaintenance9FeaturesKHR": (1000584000, 1, {"maintenance9": 0}),
    "VkPhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT": (
        1000642000,
        1,
        {"shaderUniformBufferUnsizedArray": 0},
    ),
    "VkPhysicalDeviceMeshShaderFeaturesEXT": (
        1000328000,
        5,
        {"taskShader": 0, "meshShader": 1, "multiviewMeshShader": 2},
    ),
    "VkPhysicalDeviceAccelerationStructureFeaturesKHR": (1000150013, 5, {"accelerationStructure": 0}),
    "VkPhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD": (
        1000321000,
        1,
        {"shaderEarlyAndLateFragmentTests": 0},
    ),
    "VkPhysicalDeviceMaintenance4Features": (1000413000, 1, {"maintenance4": 0}),
    "VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures": (
        1000325000,
        1,
        {"shaderZeroInitializeWorkgroupMemory": 0},
    ),
    "VkPhysicalDeviceShaderTerminateInvocationFeatures": (1000215000, 1, {"shaderTerminateInvocation": 0}),
    "VkPhysicalDeviceShaderClockFeaturesKHR": (1000181000, 2, {"shaderSubgroupClock": 0, "shaderDeviceClock": 1}),
    "VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR": (1000434000, 1, {"shaderMaximalReconvergence": 0}),
    "VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR": (
        1000323000,
        1,
        {"shaderSubgroupUniformControlFlow": 0},
    ),
    "VkPhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR": (
        1000558000,
        1,
        {"shaderRelaxedExtendedInstruction": 0},
    ),
}

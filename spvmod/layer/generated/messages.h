/* The messages between the layer and Python. Written by tools/generate_layer.py from channel/. */

#pragma once
#include <stddef.h>
#include <stdint.h>

enum { CELLS = 65536, MARKS = 65536 };
enum { GRAPHICS = 0, COMPUTE = 1, RAYS = 2, POINTS };
enum {
    ACTION_vkCmdDispatch,
    ACTION_vkCmdDispatchBase,
    ACTION_vkCmdDispatchIndirect,
    ACTION_vkCmdDraw,
    ACTION_vkCmdDrawIndexed,
    ACTION_vkCmdDrawIndirect,
    ACTION_vkCmdDrawIndexedIndirect,
    ACTION_vkCmdDrawIndirectCount,
    ACTION_vkCmdDrawIndexedIndirectCount,
    ACTION_vkCmdDrawIndirectByteCountEXT,
    ACTION_vkCmdDrawMultiEXT,
    ACTION_vkCmdDrawMultiIndexedEXT,
    ACTION_vkCmdDrawMeshTasksEXT,
    ACTION_vkCmdDrawMeshTasksIndirectEXT,
    ACTION_vkCmdDrawMeshTasksIndirectCountEXT,
    ACTION_vkCmdDrawMeshTasksNV,
    ACTION_vkCmdDrawMeshTasksIndirectNV,
    ACTION_vkCmdDrawMeshTasksIndirectCountNV,
    ACTION_vkCmdTraceRaysKHR,
    ACTION_vkCmdTraceRaysNV,
    ACTION_vkCmdTraceRaysIndirectKHR,
    ACTION_vkCmdTraceRaysIndirect2KHR,
    ACTION_vkCmdExecuteGeneratedCommandsEXT,
    ACTION_vkCmdExecuteGeneratedCommandsNV,
};

enum { KIND_Action = 540034258 };
typedef struct { uint64_t name, point, ordinal, mark; } ActionMessage;
enum { KIND_Ask = 674616832 };
typedef struct {  } AskMessage;
enum { KIND_AttachmentDescribed = 1064892643 };
typedef struct { uint64_t load, store, initial_layout, final_layout, stencil_load, stencil_store, stencil_initial_layout, stencil_final_layout; } AttachmentDescribedMessage;
enum { KIND_AttachmentUsed = 610303468 };
typedef struct { uint64_t attachment, usage, aspects, layout, stencil_layout; } AttachmentUsedMessage;
enum { KIND_Barrier = 393863578 };
typedef struct {  } BarrierMessage;
enum { KIND_Batch = 484785896 };
typedef struct { uint64_t queue, flags; } BatchMessage;
enum { KIND_Before = 1875618892 };
typedef struct { uint64_t position; } BeforeMessage;
enum { KIND_BufferAddress = 1457861591 };
typedef struct { uint64_t buffer, address, is_programs; } BufferAddressMessage;
enum { KIND_BufferBarrier = 551909699 };
typedef struct { uint64_t source_stages, source_accesses, target_stages, target_accesses, source_family, target_family, buffer, offset, size; } BufferBarrierMessage;
enum { KIND_BufferCopied = 1780678749 };
typedef struct { uint64_t source, target, is_second_form; } BufferCopiedMessage;
enum { KIND_BufferCopiedToImage = 381613495 };
typedef struct { uint64_t source, target, is_second_form; } BufferCopiedToImageMessage;
enum { KIND_BufferMade = 2098032427 };
typedef struct { uint64_t buffer, size, usage, flags; } BufferMadeMessage;
enum { KIND_BufferSet = 989138851 };
typedef struct { uint64_t buffer, offset, size, stage; } BufferSetMessage;
enum { KIND_BufferViewMade = 1633042333 };
typedef struct { uint64_t view, buffer, format, offset, size; } BufferViewMadeMessage;
enum { KIND_Code = 1804849107 };
typedef struct { uint64_t number; } CodeMessage;
enum { KIND_Compiling = 837899058 };
typedef struct { uint64_t token; } CompilingMessage;
enum { KIND_Constant = 420371399 };
typedef struct { uint64_t id; } ConstantMessage;
enum { KIND_ConstantsPushed = 407868033 };
typedef struct { uint64_t points, offset; } ConstantsPushedMessage;
enum { KIND_Copied = 780151222 };
typedef struct { uint64_t source, target, is_second_form; } CopiedMessage;
enum { KIND_CopyImage = 86205583 };
typedef struct { uint64_t image, layout, aspects, aspect, level, layer, layers, width, height, depth, offset; } CopyImageMessage;
enum { KIND_DescriptorsCopied = 948795595 };
typedef struct { uint64_t source, source_binding, source_element, set, binding, element, count; } DescriptorsCopiedMessage;
enum { KIND_DescriptorsWritten = 2027670133 };
typedef struct { uint64_t set, binding, element, type; } DescriptorsWrittenMessage;
enum { KIND_Destroyed = 750168142 };
typedef struct { uint64_t object, type; } DestroyedMessage;
enum { KIND_DeviceMade = 1792475798 };
typedef struct { uint64_t address, size, shared_file, push_offset, shared_memory, is_robust, subgroup_size, subgroup_stages, subgroup_operations; } DeviceMadeMessage;
enum { KIND_Dispatching = 1537409304 };
typedef struct { uint64_t commands, is_after; } DispatchingMessage;
enum { KIND_EventReset = 1316476820 };
typedef struct { uint64_t event; } EventResetMessage;
enum { KIND_EventSeen = 1830485462 };
typedef struct { uint64_t event; } EventSeenMessage;
enum { KIND_EventSet = 407672424 };
typedef struct { uint64_t event, stages; } EventSetMessage;
enum { KIND_EventsWaited = 815185274 };
typedef struct { uint64_t is_second_form; } EventsWaitedMessage;
enum { KIND_Executed = 2087468 };
typedef struct { uint64_t commands; } ExecutedMessage;
enum { KIND_FenceSeen = 2034926683 };
typedef struct { uint64_t fence; } FenceSeenMessage;
enum { KIND_FenceSignalled = 1024783370 };
typedef struct { uint64_t fence; } FenceSignalledMessage;
enum { KIND_FenceSubmitted = 423406464 };
typedef struct { uint64_t queue, fence; } FenceSubmittedMessage;
enum { KIND_Fill = 716738757 };
typedef struct { uint64_t offset, size, word; } FillMessage;
enum { KIND_Finished = 798811317 };
typedef struct { uint64_t submission; } FinishedMessage;
enum { KIND_FramebufferDestroyed = 217844404 };
typedef struct { uint64_t framebuffer; } FramebufferDestroyedMessage;
enum { KIND_FramebufferMade = 318938395 };
typedef struct { uint64_t framebuffer, layers; } FramebufferMadeMessage;
enum { KIND_Free = 1989031803 };
typedef struct { uint64_t memory; } FreeMessage;
enum { KIND_HostWroteImage = 1286655998 };
typedef struct { uint64_t image; } HostWroteImageMessage;
enum { KIND_Idle = 1040911637 };
typedef struct { uint64_t queue; } IdleMessage;
enum { KIND_ImageAcquired = 1830264060 };
typedef struct { uint64_t swapchain, index; } ImageAcquiredMessage;
enum { KIND_ImageBarrier = 813060291 };
typedef struct { uint64_t source_stages, source_accesses, target_stages, target_accesses, source_family, target_family, image, old_layout, new_layout; } ImageBarrierMessage;
enum { KIND_ImageBlitted = 117565234 };
typedef struct { uint64_t source, target, is_second_form; } ImageBlittedMessage;
enum { KIND_ImageCleared = 124221927 };
typedef struct { uint64_t image, is_color; } ImageClearedMessage;
enum { KIND_ImageCopied = 594598471 };
typedef struct { uint64_t source, target, is_second_form; } ImageCopiedMessage;
enum { KIND_ImageCopiedToBuffer = 218589594 };
typedef struct { uint64_t source, target, is_second_form; } ImageCopiedToBufferMessage;
enum { KIND_ImageMade = 1426802506 };
typedef struct { uint64_t image, type, format, width, height, depth, levels, layers, samples, usage, flags, tiling, layout, size; } ImageMadeMessage;
enum { KIND_ImagePresented = 1692563221 };
typedef struct { uint64_t swapchain, index; } ImagePresentedMessage;
enum { KIND_ImageResolved = 239216230 };
typedef struct { uint64_t source, target, is_second_form; } ImageResolvedMessage;
enum { KIND_ImageViewMade = 1522873599 };
typedef struct { uint64_t view, image, type, format, aspects, level, levels, layer, layers; } ImageViewMadeMessage;
enum { KIND_IndexBufferBound = 1192514218 };
typedef struct { uint64_t buffer, offset, size, type; } IndexBufferBoundMessage;
enum { KIND_JobPoint = 721280022 };
typedef struct { uint64_t ordinal, is_missing; } JobPointMessage;
enum { KIND_LabelClosed = 1323880139 };
typedef struct { uint64_t queue; } LabelClosedMessage;
enum { KIND_LabelOpened = 438336404 };
typedef struct { uint64_t queue; } LabelOpenedMessage;
enum { KIND_Late = 1737250901 };
typedef struct { uint64_t submission, result; } LateMessage;
enum { KIND_LayoutBinding = 1456429700 };
typedef struct { uint64_t binding, type, count, flags; } LayoutBindingMessage;
enum { KIND_Library = 924766352 };
typedef struct { uint64_t pipeline; } LibraryMessage;
enum { KIND_Linked = 1210740845 };
typedef struct { uint64_t queue; } LinkedMessage;
enum { KIND_MemoryBarrier = 271493783 };
typedef struct { uint64_t source_stages, source_accesses, target_stages, target_accesses; } MemoryBarrierMessage;
enum { KIND_MemoryBound = 136504120 };
typedef struct { uint64_t object, type, memory, offset; } MemoryBoundMessage;
enum { KIND_MemoryFreed = 1546799780 };
typedef struct { uint64_t memory, may_hold; } MemoryFreedMessage;
enum { KIND_MemoryMade = 51400334 };
typedef struct { uint64_t memory, size, properties, flags, is_external; } MemoryMadeMessage;
enum { KIND_MemoryMapped = 1600757445 };
typedef struct { uint64_t memory, offset, size; } MemoryMappedMessage;
enum { KIND_MemoryShort = 489788850 };
typedef struct {  } MemoryShortMessage;
enum { KIND_ModuleMade = 1771170592 };
typedef struct { uint64_t module; } ModuleMadeMessage;
enum { KIND_MultiDraws = 119554766 };
typedef struct {  } MultiDrawsMessage;
enum { KIND_Named = 1477505473 };
typedef struct { uint64_t object, type; } NamedMessage;
enum { KIND_NextSubpass = 2130803053 };
typedef struct {  } NextSubpassMessage;
enum { KIND_PassBegun = 564045882 };
typedef struct { uint64_t render_pass, framebuffer, x, y, width, height, flags, layers, view_mask; } PassBegunMessage;
enum { KIND_PassEnded = 1193715513 };
typedef struct {  } PassEndedMessage;
enum { KIND_PipelineBarrier = 1558616547 };
typedef struct { uint64_t is_second_form; } PipelineBarrierMessage;
enum { KIND_PipelineBound = 388218809 };
typedef struct { uint64_t point, pipeline; } PipelineBoundMessage;
enum { KIND_PipelineLayoutMade = 1702599652 };
typedef struct { uint64_t layout, push_end; } PipelineLayoutMadeMessage;
enum { KIND_PipelineMade = 897000189 };
typedef struct { uint64_t pipeline, type, result, refusal; } PipelineMadeMessage;
enum { KIND_PoolReset = 1678981595 };
typedef struct { uint64_t pool; } PoolResetMessage;
enum { KIND_Presented = 1388850845 };
typedef struct { uint64_t queue; } PresentedMessage;
enum { KIND_PushWords = 531178908 };
typedef struct {  } PushWordsMessage;
enum { KIND_QueriesCopied = 1989920778 };
typedef struct { uint64_t buffer, offset, count, stride, flags; } QueriesCopiedMessage;
enum { KIND_Recorded = 1896378968 };
typedef struct { uint64_t commands, cell, is_first, is_in_pass; } RecordedMessage;
enum { KIND_RenderPassDestroyed = 347374895 };
typedef struct { uint64_t render_pass; } RenderPassDestroyedMessage;
enum { KIND_RenderPassMade = 1308300554 };
typedef struct { uint64_t render_pass; } RenderPassMadeMessage;
enum { KIND_RenderingAttachment = 1498809994 };
typedef struct { uint64_t aspect, view, layout, load, store, resolve_view, resolve_layout; } RenderingAttachmentMessage;
enum { KIND_RestartSet = 2076982539 };
typedef struct { uint64_t restarts; } RestartSetMessage;
enum { KIND_Return = 1343823132 };
typedef struct { uint64_t offset; } ReturnMessage;
enum { KIND_Returned = 1837264435 };
typedef struct {  } ReturnedMessage;
enum { KIND_RunJobs = 1050097580 };
typedef struct { uint64_t word; } RunJobsMessage;
enum { KIND_SamplerMade = 525255128 };
typedef struct { uint64_t sampler, reduction_mode; } SamplerMadeMessage;
enum { KIND_SemaphoreAwaited = 366625162 };
typedef struct { uint64_t semaphore, value, stages; } SemaphoreAwaitedMessage;
enum { KIND_SemaphoreDestroyed = 1338375837 };
typedef struct { uint64_t semaphore; } SemaphoreDestroyedMessage;
enum { KIND_SemaphoreMade = 368368763 };
typedef struct { uint64_t semaphore, is_timeline, value; } SemaphoreMadeMessage;
enum { KIND_SemaphoreReached = 613322323 };
typedef struct { uint64_t semaphore, value, is_set; } SemaphoreReachedMessage;
enum { KIND_SemaphoreShared = 1272448406 };
typedef struct { uint64_t semaphore; } SemaphoreSharedMessage;
enum { KIND_SemaphoreSignalled = 253804261 };
typedef struct { uint64_t semaphore, value, stages; } SemaphoreSignalledMessage;
enum { KIND_SetLayoutMade = 133108202 };
typedef struct { uint64_t layout, flags; } SetLayoutMadeMessage;
enum { KIND_SetMade = 1670149912 };
typedef struct { uint64_t set, pool, layout, variable_count; } SetMadeMessage;
enum { KIND_SetPushed = 1051655677 };
typedef struct { uint64_t points, layout, set; } SetPushedMessage;
enum { KIND_SetsBound = 22082717 };
typedef struct { uint64_t points, first, count; } SetsBoundMessage;
enum { KIND_Setup = 1919827098 };
typedef struct { uint64_t token, takes_stacks, jobs_before_dispatches, jobs_before_passes, addressed_usage, captures, asks_when_finished; } SetupMessage;
enum { KIND_ShaderBound = 896372710 };
typedef struct { uint64_t point, stage, shader; } ShaderBoundMessage;
enum { KIND_Stack = 1077193271 };
typedef struct {  } StackMessage;
enum { KIND_Stage = 31383094 };
typedef struct { uint64_t pipeline, module, stage, layout, is_whole, uses_heaps, flags, subgroup_size, variant; } StageMessage;
enum { KIND_Stop = 213015748 };
typedef struct {  } StopMessage;
enum { KIND_Submission = 1244408977 };
typedef struct { uint64_t batch, number, outbox_size; } SubmissionMessage;
enum { KIND_SubpassDependency = 146412163 };
typedef struct { uint64_t source, target, source_stages, source_accesses, target_stages, target_accesses; } SubpassDependencyMessage;
enum { KIND_SubpassDescribed = 1495799259 };
typedef struct { uint64_t view_mask; } SubpassDescribedMessage;
enum { KIND_SwapchainDestroyed = 1078200479 };
typedef struct { uint64_t swapchain; } SwapchainDestroyedMessage;
enum { KIND_SwapchainImages = 427577541 };
typedef struct { uint64_t swapchain; } SwapchainImagesMessage;
enum { KIND_SwapchainMade = 1762114194 };
typedef struct { uint64_t swapchain, format, width, height, layers; } SwapchainMadeMessage;
enum { KIND_Unfollowed = 1773081 };
typedef struct { uint64_t writes_anywhere; } UnfollowedMessage;
enum { KIND_VertexAttribute = 1784320995 };
typedef struct { uint64_t location, binding, format, offset; } VertexAttributeMessage;
enum { KIND_VertexBinding = 333476471 };
typedef struct { uint64_t binding, stride, is_per_instance, divisor; } VertexBindingMessage;
enum { KIND_VertexBufferBound = 1219754791 };
typedef struct { uint64_t binding, buffer, offset, size, stride, has_stride; } VertexBufferBoundMessage;
enum { KIND_VertexInput = 1838976467 };
typedef struct { uint64_t restarts, has_dynamic_input, has_dynamic_strides, has_dynamic_restart; } VertexInputMessage;
enum { KIND_Write = 1582639789 };
typedef struct { uint64_t offset; } WriteMessage;
enum { KIND_WriteOutboxAddress = 1853698081 };
typedef struct { uint64_t offset; } WriteOutboxAddressMessage;

static inline size_t size_of_fields(uint32_t order) {
    switch (order) {
    case KIND_Barrier: return 0;
    case KIND_Before: return 8;
    case KIND_Code: return 8;
    case KIND_CopyImage: return 88;
    case KIND_Fill: return 24;
    case KIND_Free: return 8;
    case KIND_PushWords: return 0;
    case KIND_Return: return 8;
    case KIND_RunJobs: return 8;
    case KIND_Setup: return 56;
    case KIND_Stop: return 0;
    case KIND_Submission: return 24;
    case KIND_Write: return 8;
    case KIND_WriteOutboxAddress: return 8;
    }
    return 0;
}

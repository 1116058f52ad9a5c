"""A compute or graphics pipeline, with its layout, its descriptor sets and its render pass."""

from collections import Counter
from typing import Any

from spvmod.errors import DeviceError
from spvmod.runtime.driver.api import NULL, check, constant, lib, new
from spvmod.runtime.driver.logical import Owner
from spvmod.runtime.driver.resources import GENERAL, require_feature
from spvmod.runtime.process.protocol import BlendEquation, GraphicsInfo, LayoutEntry, PipelineInfo, StageInfo

_UNUSED = 0xFFFFFFFF  # VK_ATTACHMENT_UNUSED


class Pipeline(Owner):
    """One submission has ended before the next is recorded, so one copy of each descriptor set is enough."""

    def fill_in(self, info: PipelineInfo) -> "Pipeline":
        self._stages = sum(stage.flag for stage in info.stages)
        self._layout = self._create_layout(info)
        stages = [self._create_stage(stage) for stage in info.stages]
        if info.graphics is None:
            kind, members = (
                "Compute",
                {"stage": stages[0][0], "flags": lib.VK_PIPELINE_CREATE_DISPATCH_BASE_BIT * info.has_base_group},
            )
        else:
            kind, members = "Graphics", {"stageCount": len(stages), "pStages": stages, **self._state(info.graphics)}
        handle, create = new("VkPipeline"), new(f"Vk{kind}PipelineCreateInfo", layout=self._layout, **members)
        check(f"vkCreate{kind}Pipelines", self.device.handle, NULL, 1, create, NULL, handle)
        self._handle = self.own(lib.vkDestroyPipeline, handle[0])
        self._bind_point = constant("PIPELINE_BIND_POINT", kind)
        return self

    def bind(self, commands: Any, push: bytes) -> None:
        lib.vkCmdBindPipeline(commands, self._bind_point, self._handle)
        if self.sets:
            lib.vkCmdBindDescriptorSets(commands, self._bind_point, self._layout, 0, len(self.sets), self.sets, 0, NULL)
        if push:
            lib.vkCmdPushConstants(commands, self._layout, self._stages, 0, len(push), push)

    def _create_layout(self, info: PipelineInfo) -> Any:
        count = max((item.slot[0] + 1 for item in info.layout), default=0)
        layouts = [self._create_set_layout([x for x in info.layout if x.slot[0] == number]) for number in range(count)]
        totals: Counter[int] = Counter()
        for entry in info.layout:
            totals[constant("DESCRIPTOR_TYPE", entry.type)] += entry.length
        sets = new("VkDescriptorSet[]", len(layouts))
        if layouts:
            sizes = [new("VkDescriptorPoolSize", item) for item in totals.items()]
            pool = self.create("DescriptorPool", maxSets=len(layouts), poolSizeCount=len(sizes), pPoolSizes=sizes)
            allocate = new(
                "VkDescriptorSetAllocateInfo", descriptorPool=pool, descriptorSetCount=len(layouts), pSetLayouts=layouts
            )
            check("vkAllocateDescriptorSets", self.device.handle, allocate, sets)
        self.sets = list(sets)
        return self.create(
            "PipelineLayout",
            setLayoutCount=len(layouts),
            pSetLayouts=layouts,
            pushConstantRangeCount=int(info.push_size > 0),
            pPushConstantRanges=new("VkPushConstantRange", [self._stages, 0, info.push_size]),
        )

    def _create_set_layout(self, entries: list[LayoutEntry]) -> Any:
        bindings = [
            new("VkDescriptorSetLayoutBinding", [x.slot[1], constant("DESCRIPTOR_TYPE", x.type), x.length, x.stages])
            for x in entries
        ]
        flags = [lib.VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT * entry.has_holes for entry in entries]
        more = new("VkDescriptorSetLayoutBindingFlagsCreateInfo", bindingCount=len(flags), pBindingFlags=flags)
        return self.create("DescriptorSetLayout", pNext=more, bindingCount=len(bindings), pBindings=bindings)

    def _create_stage(self, stage: StageInfo) -> Any:
        module = self.create("ShaderModule", codeSize=len(stage.code), pCode=stage.code)
        info = new("VkPipelineShaderStageCreateInfo", stage=stage.flag, module=module, pName=stage.entry)
        if stage.needs_full_subgroups:
            info.flags = lib.VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
        if stage.subgroup_size:
            size = stage.subgroup_size
            info.pNext = new("VkPipelineShaderStageRequiredSubgroupSizeCreateInfo", requiredSubgroupSize=size)
        if stage.specialization:
            entries = [
                new("VkSpecializationMapEntry", constantID=spec_id, offset=8 * at, size=len(value))
                for at, (spec_id, value) in enumerate(stage.specialization)
            ]
            data = b"".join(value.ljust(8, b"\0") for _, value in stage.specialization)
            info.pSpecializationInfo = new(
                "VkSpecializationInfo", mapEntryCount=len(entries), pMapEntries=entries, dataSize=len(data), pData=data
            )
        return info

    def _create_render_pass(self, info: GraphicsInfo) -> Any:
        """Every attachment is loaded and stored, so clearing one is a separate command."""
        attachments: list[Any] = []

        def reference(format: str | None, feature: str | None = None) -> Any:
            if format is None:
                return new("VkAttachmentReference", [_UNUSED, GENERAL])
            number = constant("FORMAT", format)
            feature = feature or ("DEPTH_STENCIL_ATTACHMENT" if format[0] == "D" else "COLOR_ATTACHMENT")
            features = self.device.format_properties(number).optimalTilingFeatures
            require_feature(self.device, format, features, feature, "an attachment")
            attachments.append(
                new("VkAttachmentDescription", format=number, samples=1, initialLayout=GENERAL, finalLayout=GENERAL)
            )
            return new("VkAttachmentReference", [len(attachments) - 1, GENERAL])

        subpass = new(
            "VkSubpassDescription",
            colorAttachmentCount=len(info.colors),
            pColorAttachments=[
                reference(format, "COLOR_ATTACHMENT" + "_BLEND" * bool(blend))
                for format, blend in zip(info.colors, info.blends, strict=True)
            ],
            pDepthStencilAttachment=reference(info.depth, "DEPTH_STENCIL_ATTACHMENT"),
            inputAttachmentCount=len(info.inputs),
            pInputAttachments=[reference(format) for format in info.inputs],
        )
        views = new("VkRenderPassMultiviewCreateInfo", subpassCount=1, pViewMasks=[(1 << info.views) - 1])
        return self.create(
            "RenderPass",
            pNext=views if info.views else NULL,
            attachmentCount=len(attachments),
            pAttachments=attachments,
            subpassCount=1,
            pSubpasses=subpass,
        )

    def _vertex_input(self, info: GraphicsInfo) -> Any:
        bindings, attributes = [], []
        for at, item in enumerate(info.attributes):
            number, user = constant("FORMAT", item.format), f"the vertex input at location {item.location}"
            features = self.device.format_properties(number).bufferFeatures
            require_feature(self.device, item.format, features, "VERTEX_BUFFER", user)
            bindings.append(new("VkVertexInputBindingDescription", binding=at, stride=item.stride))
            attributes.append(new("VkVertexInputAttributeDescription", [item.location, at, number, item.offset]))
        return new(
            "VkPipelineVertexInputStateCreateInfo",
            vertexBindingDescriptionCount=len(bindings),
            pVertexBindingDescriptions=bindings,
            vertexAttributeDescriptionCount=len(attributes),
            pVertexAttributeDescriptions=attributes,
        )

    def _state(self, info: GraphicsInfo) -> dict[str, Any]:
        """The members of VkGraphicsPipelineCreateInfo for one sample, with no culling."""
        if not self.device.can_draw:
            raise DeviceError(f"{self.device.description.name} has no queue that can draw")
        self.render_pass, self.has_views = self._create_render_pass(info), bool(info.views)
        blends = list(map(_blend_state, info.write_masks, info.blends))
        topology = constant("PRIMITIVE_TOPOLOGY", info.topology)
        dynamic = [lib.VK_DYNAMIC_STATE_VIEWPORT, lib.VK_DYNAMIC_STATE_SCISSOR]
        return {
            "pVertexInputState": self._vertex_input(info),
            "pInputAssemblyState": new("VkPipelineInputAssemblyStateCreateInfo", topology=topology),
            "pTessellationState": new("VkPipelineTessellationStateCreateInfo", patchControlPoints=info.patch_size),
            "pViewportState": new("VkPipelineViewportStateCreateInfo", viewportCount=1, scissorCount=1),
            "pRasterizationState": new("VkPipelineRasterizationStateCreateInfo", lineWidth=1),
            "pMultisampleState": new("VkPipelineMultisampleStateCreateInfo", rasterizationSamples=1),
            "pDepthStencilState": new(
                "VkPipelineDepthStencilStateCreateInfo",
                depthTestEnable=info.depth is not None,
                depthWriteEnable=info.depth is not None,
                depthCompareOp=lib.VK_COMPARE_OP_LESS_OR_EQUAL,
            ),
            "pColorBlendState": new(
                "VkPipelineColorBlendStateCreateInfo", attachmentCount=len(blends), pAttachments=blends
            ),
            "pDynamicState": new("VkPipelineDynamicStateCreateInfo", dynamicStateCount=2, pDynamicStates=dynamic),
            "renderPass": self.render_pass,
        }


def _blend_state(write_mask: int, equations: tuple[BlendEquation, BlendEquation] | None) -> Any:
    members = {}
    for part, equation in zip(("Color", "Alpha"), equations or (), strict=False):
        members[f"src{part}BlendFactor"] = constant("BLEND_FACTOR", equation.source)
        members[f"dst{part}BlendFactor"] = constant("BLEND_FACTOR", equation.destination)
        members[f"{part.lower()}BlendOp"] = constant("BLEND_OP", equation.op)
    return new("VkPipelineColorBlendAttachmentState", blendEnable=bool(members), colorWriteMask=write_mask, **members)

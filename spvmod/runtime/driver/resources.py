"""Buffers, images and samplers. An image stays in the general layout, which suits every use."""

from typing import Any

from spvmod.errors import DeviceError
from spvmod.gpu.images import ImageView, SamplerState, is_depth
from spvmod.runtime.driver.api import NULL, check, constant, ffi, lib, new
from spvmod.runtime.driver.logical import DEVICE_MEMORY, WATCHED_MEMORY, LogicalDevice, Owner
from spvmod.runtime.process.protocol import BufferInfo, Element, ImageInfo, Transfer

GENERAL = lib.VK_IMAGE_LAYOUT_GENERAL

_ALL = 0xFFFFFFFF  # VK_REMAINING_MIP_LEVELS and VK_REMAINING_ARRAY_LAYERS
_BUFFER_USES = "TRANSFER_SRC TRANSFER_DST UNIFORM_TEXEL_BUFFER STORAGE_TEXEL_BUFFER UNIFORM_BUFFER STORAGE_BUFFER"
_BUFFER_USAGE = sum(
    constant("BUFFER_USAGE", f"{use}_BIT") for use in f"{_BUFFER_USES} INDEX_BUFFER VERTEX_BUFFER".split()
)
# An image gets each usage that its format has the feature for, so that it can be used in another way later.
_IMAGE_USAGES = {
    "SAMPLED_IMAGE": lib.VK_IMAGE_USAGE_SAMPLED_BIT,
    "STORAGE_IMAGE": lib.VK_IMAGE_USAGE_STORAGE_BIT,
    "COLOR_ATTACHMENT": lib.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | lib.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
    "DEPTH_STENCIL_ATTACHMENT": lib.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
    | lib.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT,
}


def require_feature(device: LogicalDevice, format: str, features: int, feature: str, user: str) -> None:
    """`features` are the VkFormatFeatureFlags of `format`, and `feature` names one of those bits."""
    if not features & constant("FORMAT_FEATURE", f"{feature}_BIT"):
        raise DeviceError(f"{user} has the format {format}, for which {device.description.name} lacks {feature}")


class Buffer(Owner):
    def fill_in(self, info: BufferInfo, usage: int = 0, memory: tuple[int, ...] | None = None) -> "Buffer":
        """Create the buffer. It is mapped if `memory` is given, and where possible if it is watched."""
        self.size = info.size
        usage |= _BUFFER_USAGE | (lib.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT if info.is_addressed else 0)
        self.handle = self.create("Buffer", size=info.size or 1, usage=usage)
        memory = memory or (WATCHED_MEMORY if info.is_watched else None)
        bound = self.bind_memory("Buffer", self.handle, memory or DEVICE_MEMORY, is_addressed=info.is_addressed)
        self._views: dict[Element, Any] = {}
        self.mapped = memoryview(b"")
        if memory and bound:
            mapping = new("void*")
            check("vkMapMemory", self.device.handle, bound, 0, info.size or 1, 0, mapping)
            self.mapped = memoryview(ffi.buffer(mapping[0], info.size))
        return self

    @property
    def address(self) -> int:
        info = new("VkBufferDeviceAddressInfo", buffer=self.handle)
        return int(lib.vkGetBufferDeviceAddress(self.device.handle, info))

    def view(self, element: Element, descriptor_type: str) -> Any:
        number = constant("FORMAT", element.format)
        features = self.device.format_properties(number).bufferFeatures
        require_feature(self.device, str(element.format), features, descriptor_type.upper(), "a texel buffer")
        if element not in self._views:
            part = {"offset": element.offset, "range": element.size}
            self._views[element] = self.create("BufferView", buffer=self.handle, format=number, **part)
        return self._views[element]

    def clear(self, commands: Any) -> None:
        lib.vkCmdFillBuffer(commands, self.handle, 0, self.size, 0)

    def upload(self, commands: Any, staging: "Buffer", transfer: Transfer) -> None:
        region = new("VkBufferCopy", [transfer.shared_offset, transfer.buffer_offset, transfer.size])
        lib.vkCmdCopyBuffer(commands, staging.handle, self.handle, 1, region)

    def download(self, commands: Any, staging: "Buffer", transfer: Transfer) -> None:
        region = new("VkBufferCopy", [transfer.buffer_offset, transfer.shared_offset, transfer.size])
        lib.vkCmdCopyBuffer(commands, self.handle, staging.handle, 1, region)


class Image(Owner):
    def fill_in(self, info: ImageInfo) -> "Image":
        self.info, self._format = info, constant("FORMAT", info.format)
        self._features = self._features_of(info.format)
        self.require("TRANSFER_DST")
        self._aspect = lib.VK_IMAGE_ASPECT_DEPTH_BIT if is_depth(info.format) else lib.VK_IMAGE_ASPECT_COLOR_BIT
        self._views: dict[ImageView, Any] = {}
        usage = self._usage(self._features) | lib.VK_IMAGE_USAGE_STORAGE_BIT * info.is_mutable
        is_cubic = info.dimensions == 2 and info.extent[0] == info.extent[1] and info.layers % 6 == 0
        flags = lib.VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT if is_cubic else 0
        flags |= (
            lib.VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | lib.VK_IMAGE_CREATE_EXTENDED_USAGE_BIT if info.is_mutable else 0
        )
        self._check_size(usage, flags)
        self.handle = self.create(
            "Image",
            flags=flags,
            imageType=info.dimensions - 1,
            format=self._format,
            extent=info.extent,
            mipLevels=info.levels,
            arrayLayers=info.layers,
            samples=1,
            usage=usage,
        )
        self.bind_memory("Image", self.handle, DEVICE_MEMORY)
        self._all_usage, self._whole = usage, (self._aspect, 0, info.levels, 0, info.layers)
        with self.device.submission() as commands:
            ignored, everything = 0xFFFFFFFF, lib.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
            change = new(
                "VkImageMemoryBarrier",
                dstAccessMask=lib.VK_ACCESS_MEMORY_READ_BIT | lib.VK_ACCESS_MEMORY_WRITE_BIT,
                newLayout=GENERAL,
                srcQueueFamilyIndex=ignored,
                dstQueueFamilyIndex=ignored,
                image=self.handle,
                subresourceRange=self._whole,
            )
            lib.vkCmdPipelineBarrier(commands, everything, everything, 0, 0, NULL, 0, NULL, 1, change)
        return self

    def _usage(self, features: int) -> int:
        usage: int = lib.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | lib.VK_IMAGE_USAGE_TRANSFER_DST_BIT
        for feature, bits in _IMAGE_USAGES.items():
            is_possible = self.info.dimensions == 2 or "ATTACHMENT" not in feature
            usage |= bits if is_possible and features & constant("FORMAT_FEATURE", f"{feature}_BIT") else 0
        return usage

    def _check_size(self, usage: int, flags: int) -> None:
        info, most, name = self.info, new("VkImageFormatProperties"), self.device.description.name
        arguments = self._format, info.dimensions - 1, lib.VK_IMAGE_TILING_OPTIMAL, usage, flags, most
        if lib.vkGetPhysicalDeviceImageFormatProperties(self.device.physical, *arguments):
            raise DeviceError(f"{info.title} is a {info.dimensions}D image of {info.format}, and {name} has none such")
        limits = (
            most.maxExtent.width,
            most.maxExtent.height,
            most.maxExtent.depth,
            most.maxArrayLayers,
            most.maxMipLevels,
        )
        whats = "width", "height", "depth", "number of layers", "number of levels"
        for what, wanted, limit in zip(whats, (*info.extent, info.layers, info.levels), limits, strict=True):
            if wanted > limit:
                raise DeviceError(f"the {what} of {info.title} is {wanted:,}, and {name} allows {limit:,}")

    def require(self, feature: str, view: ImageView | None = None) -> None:
        format = (view and view.format) or self.info.format
        require_feature(self.device, format, self._features_of(format), feature, self.info.title)

    def _features_of(self, format: str) -> int:
        return int(self.device.format_properties(constant("FORMAT", format)).optimalTilingFeatures)

    def view(self, view: ImageView) -> Any:
        if view not in self._views:
            format = view.format or self.info.format
            usage = new("VkImageViewUsageCreateInfo", usage=self._usage(self._features_of(format)) & self._all_usage)
            self._views[view] = self.create(
                "ImageView",
                pNext=usage,
                image=self.handle,
                viewType=constant("IMAGE_VIEW_TYPE", view.type),
                format=constant("FORMAT", format),
                components=tuple(constant("COMPONENT_SWIZZLE", item) for item in view.swizzle),
                subresourceRange=(
                    self._aspect,
                    view.base_level,
                    view.levels or _ALL,
                    view.base_layer,
                    view.layers or _ALL,
                ),
            )
        return self._views[view]

    def clear(self, commands: Any) -> None:
        whole = new("VkImageSubresourceRange", self._whole)
        if self._aspect == lib.VK_IMAGE_ASPECT_DEPTH_BIT:
            farthest = new("VkClearDepthStencilValue", depth=1)
            lib.vkCmdClearDepthStencilImage(commands, self.handle, GENERAL, farthest, 1, whole)
        else:
            lib.vkCmdClearColorImage(commands, self.handle, GENERAL, new("VkClearColorValue"), 1, whole)

    def _region(self, transfer: Transfer) -> Any:
        return new(
            "VkBufferImageCopy",
            bufferOffset=transfer.shared_offset,
            imageSubresource=(self._aspect, transfer.level, 0, self.info.layers),
            imageExtent=self.info.extent_of(transfer.level),
        )

    def upload(self, commands: Any, staging: Buffer, transfer: Transfer) -> None:
        lib.vkCmdCopyBufferToImage(commands, staging.handle, self.handle, GENERAL, 1, self._region(transfer))

    def download(self, commands: Any, staging: Buffer, transfer: Transfer) -> None:
        lib.vkCmdCopyImageToBuffer(commands, self.handle, GENERAL, staging.handle, 1, self._region(transfer))


def create_sampler(owner: Owner, state: SamplerState) -> Any:
    u, v, w = (constant("SAMPLER_ADDRESS_MODE", mode) for mode in state.address_modes)
    for feature, is_needed in (
        ("samplerAnisotropy", state.max_anisotropy),
        ("samplerFilterMinmax", state.reduction_mode != "weighted_average"),
        ("samplerMirrorClampToEdge", "mirror_clamp_to_edge" in state.address_modes),
    ):
        if is_needed and feature not in owner.device.met:
            raise DeviceError(f"{owner.device.description.name} lacks {feature}, which a sampler needs")
    mode = constant("SAMPLER_REDUCTION_MODE", state.reduction_mode)
    return owner.create(
        "Sampler",
        pNext=new("VkSamplerReductionModeCreateInfo", reductionMode=mode) if mode else NULL,
        magFilter=constant("FILTER", state.mag_filter),
        minFilter=constant("FILTER", state.min_filter),
        mipmapMode=constant("SAMPLER_MIPMAP_MODE", state.mipmap_mode),
        addressModeU=u,
        addressModeV=v,
        addressModeW=w,
        compareEnable=state.compare_op is not None,
        compareOp=constant("COMPARE_OP", state.compare_op or "never"),
        mipLodBias=state.mip_lod_bias,
        anisotropyEnable=bool(state.max_anisotropy),
        maxAnisotropy=min(state.max_anisotropy or 1, owner.device.description.limits["maxSamplerAnisotropy"]),
        minLod=state.min_lod,
        maxLod=state.max_lod,
        unnormalizedCoordinates=state.unnormalized_coordinates,
        borderColor=constant("BORDER_COLOR", state.border_color),
    )

"""What a follower may use of its device."""

import attrs

from spvmod.layer.channel.events import DeviceMade
from spvmod.layer.commands.describing import Describer
from spvmod.layer.commands.memory import RecordBuffer
from spvmod.layer.session import Session
from spvmod.layer.state.addresses import Addresses
from spvmod.layer.state.descriptors import Descriptors
from spvmod.layer.state.objects import Objects
from spvmod.layer.state.recording import Recordings


@attrs.frozen
class Context:
    session: Session
    objects: Objects
    addresses: Addresses
    descriptors: Descriptors
    recordings: Recordings
    records: RecordBuffer
    describe: Describer
    device: DeviceMade

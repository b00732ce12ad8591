"""Commands that moderate players and results, through the same services as the admin console."""

import click

from app import config
from app.engine.errors import DomainError
from app.services.moderation import flags, lookup, player_actions
from app.services.moderation.errors import UnknownPlayerError
from app.services.moderation.moderator import Moderator
from app.storage.accounts import players
from app.storage.migrate import open_without_migrating

_PLAYER_HELP = "PLAYER is a nickname, or the link or id of one of the player's replays."
_TARGET_HELP = "TARGET is the link or id of a replay. For a player, it may be their nickname."


class _ModerationCommand(click.Command):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except DomainError as error:
            raise click.ClickException(str(error)) from error


commands = click.Group()
commands.command_class = _ModerationCommand


@commands.command(epilog=_TARGET_HELP)
@click.argument("target_type", type=click.Choice(["result", "player"]))
@click.argument("target")
def unlist(target_type: str, target: str) -> None:
    """Hide a result or a player from everyone else. The player keeps their history."""
    _set_hidden(target_type, target, is_hidden=True)
    click.echo(f"The {target_type} is no longer listed.")


@commands.command(epilog=_TARGET_HELP)
@click.argument("target_type", type=click.Choice(["result", "player"]))
@click.argument("target")
def relist(target_type: str, target: str) -> None:
    """Undo `unlist`, given the same arguments."""
    _set_hidden(target_type, target, is_hidden=False)
    click.echo(f"The {target_type} may be listed again.")


@commands.command(epilog=_PLAYER_HELP)
@click.argument("player")
@click.option("--remove", is_flag=True, help="Remove the label instead.")
def label_bot(player: str, remove: bool) -> None:
    """Label PLAYER as a bot, which is ranked apart from people."""
    moderator = _open_moderator()
    player_id = _resolve_player(moderator, player)
    flags.set_bot_label(moderator, player_id, is_bot=not remove)
    status = "not labelled" if remove else "labelled"
    click.echo(f"The player is {status} as a bot.")


@commands.command("recovery-link", epilog=_PLAYER_HELP)
@click.argument("player")
def create_recovery_link(player: str) -> None:
    """Replace the recovery link of PLAYER, and sign out their devices."""
    moderator = _open_moderator()
    player_id = _resolve_player(moderator, player)
    key = player_actions.create_recovery_key(moderator, player_id)
    click.echo(f"Give {_describe_player(moderator, player_id)} this path on your site:")
    click.echo(f"/recover?key={key}")


@commands.command(epilog=_PLAYER_HELP)
@click.argument("player")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete_player(player: str, yes: bool) -> None:
    """Delete PLAYER with all their games. This cannot be undone. The server can keep running."""
    moderator = _open_moderator()
    player_id = _resolve_player(moderator, player)
    description = _describe_player(moderator, player_id)
    if not yes:
        click.confirm(f"Delete {description} and all their games for good?", abort=True)
    player_actions.delete_player(moderator, player_id)
    click.echo(f"Deleted {description}.")


@commands.command()
@click.argument("name")
def grant_admin(name: str) -> None:
    """Let the player with the nickname NAME use /admin. They must have a password."""
    click.echo(f"{_set_admin(name, is_admin=True)} is an admin, and can open /admin.")


@commands.command()
@click.argument("name")
def revoke_admin(name: str) -> None:
    """Undo `grant-admin`. It takes effect at the player's next request."""
    click.echo(f"{_set_admin(name, is_admin=False)} is not an admin.")


def _set_admin(name: str, *, is_admin: bool) -> str:
    """Return a description of the player."""
    moderator = _open_moderator()
    with moderator.database.read() as connection:
        player_id = players.find_name_owner(connection, name)
    if player_id is None:
        raise click.ClickException(f"No player has the nickname {name!r}.")
    player_actions.set_admin(moderator, player_id, is_admin)
    return _describe_player(moderator, player_id)


def _set_hidden(target_type: str, reference: str, *, is_hidden: bool) -> None:
    moderator = _open_moderator()
    if target_type == "player":
        flags.set_player_hidden(moderator, _resolve_player(moderator, reference), is_hidden)
        return
    with moderator.database.read() as connection:
        result = lookup.find_linked_result(connection, reference)
    if result is None:
        raise click.ClickException(f"There is no game with the link or id {reference!r}.")
    flags.set_result_hidden(moderator, result["id"], is_hidden)


def _resolve_player(moderator: Moderator, reference: str) -> str:
    try:
        with moderator.database.read() as connection:
            return lookup.resolve_link_or_nickname(connection, reference)
    except UnknownPlayerError as error:
        message = f"There is no game and no nickname that matches {reference!r}."
        raise click.ClickException(message) from error


def _describe_player(moderator: Moderator, player_id: str) -> str:
    with moderator.database.read() as connection:
        name = players.get_player(connection, player_id).name
    return repr(name) if name else "this nameless player"


def _open_moderator() -> Moderator:
    return Moderator(open_without_migrating(config.load_config()["DATABASE_URL"]))
